// Weak outcomes are rare unless the memory system is busy, and the roles start at the same moment.

const SCRATCH_WORDS = 2048u;
const MOST_CIRCLES = 4096u;

struct Stress {
  // Workgroups that play the test: a power of two. The rest of the dispatch hammers the scratch memory.
  testing: u32,
  // Words from one test location to the next.
  stride: u32,
  // Locations from one instance's y to the next one's: an odd number.
  y_step: u32,
  // 0 to draw partners from the whole dispatch. Else they come from a circle of so many workgroups, a power of two:
  // workgroups that start one after another run at one time, however large the dispatch is.
  neighbours: u32,
  // In such a circle, how far apart the partners of two adjacent invocations are: an odd number.
  partner_step: u32,
  // 1 to deal the workgroups' parts anew in each iteration.
  shuffle: u32,
  // The most turns that an invocation waits for the others to start.
  spin: u32,
  // Turns of hammering by a testing invocation before it plays, and by any other.
  turns_before: u32,
  turns: u32,
  // How many words of the scratch memory are hammered, and how far apart they are.
  targets: u32,
  spacing: u32,
  // A bit for each of a turn's two accesses: 1 for a store, 0 for a load.
  pattern: u32,
}

struct Scratch {
  arrivals: array<atomic<u32>, MOST_CIRCLES>,
  // Atomic, since a race on plain memory would leave the whole run undefined.
  words: array<atomic<u32>, SCRATCH_WORDS>,
}

@group(1) @binding(0) var<uniform> stress: Stress;
@group(1) @binding(1) var<storage, read_write> scratch: Scratch;

fn hammer(workgroup: u32, turns: u32) {
  let word = &scratch.words[workgroup % max(stress.targets, 1) * stress.spacing % SCRATCH_WORDS];
  var carried = 0u;
  for (var turn = 0u; turn < turns; turn++) {
    if (stress.pattern & 1) == 1 { atomicStore(word, turn + carried); } else { carried += atomicLoad(word); }
    if (stress.pattern & 2) == 2 { atomicStore(word, turn + carried); } else { carried += atomicLoad(word); }
    // Never so, but the compiler cannot know that, and has to keep the loads.
    if carried == 0xffffffff {
      break;
    }
  }
}

// Bounded, since the others may not start until this one has ended. The count runs on through the iterations.
fn await_others(circle: u32, invocations: u32) {
  if stress.spin == 0 {
    return;
  }
  let arrivals = &scratch.arrivals[circle % MOST_CIRCLES];
  let batch = atomicAdd(arrivals, 1) / invocations;
  for (var turn = 0u; turn < stress.spin && atomicLoad(arrivals) / invocations == batch; turn++) {}
}

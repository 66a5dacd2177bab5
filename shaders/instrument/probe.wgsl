// Appended to an instrumented kernel, after the constants that it names. core/instrument/probe.ts reads the buffer.

struct lanescope_Loop {
  // The most trips that an invocation had taken in this loop when the guard stopped it.
  trips: atomic<u32>,
  // The least such invocation, inverted so that a zeroed buffer means none.
  inverted_invocation: atomic<u32>,
}

struct lanescope_Probe {
  stopped: atomic<u32>,
  loops: array<lanescope_Loop, lanescope_LOOPS>,
  lanes: array<u32>,
}

@group(0) @binding(lanescope_BINDING) var<storage, read_write> lanescope_probe: lanescope_Probe;

// Counted through the dispatch, a whole workgroup at a time.
var<private> lanescope_invocation: u32;

fn lanescope_enter(group: vec3<u32>, groups: vec3<u32>, local_index: u32) {
  let workgroup_index = group.x + groups.x * (group.y + groups.y * group.z);
  lanescope_invocation = workgroup_index * lanescope_WORKGROUP_INVOCATIONS + local_index;
}

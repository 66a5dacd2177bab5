// Counts how often each outcome came about, so that only the counts have to be read back.
import super::harness::{WORKGROUP_SIZE, instances, memory, registers, x_in_storage, y_in_storage};

// What the shape observes, in this order.
override REGISTERS = 2u;
override FINAL_X = false;
override FINAL_Y = false;

// An outcome's bin has a digit for each observed value, the first lowest. The last digit is for any larger value.
const RADIX = 5u;
const MOST_BINS = RADIX * RADIX * RADIX * RADIX;

struct Count {
  low: atomic<u32>,
  high: atomic<u32>,
}

@group(0) @binding(3) var<storage, read_write> tally: array<Count>;
@group(0) @binding(4) var<storage, read_write> iteration: u32;

var<workgroup> bins: array<atomic<u32>, MOST_BINS>;

fn with_digit(bin: u32, value: u32) -> u32 {
  return bin * RADIX + min(value, RADIX - 1);
}

fn bin_of(number: u32) -> u32 {
  var bin = 0u;
  if FINAL_Y { bin = with_digit(bin, atomicLoad(&memory[y_in_storage(number)])); }
  if FINAL_X { bin = with_digit(bin, atomicLoad(&memory[x_in_storage(number)])); }
  for (var nth = REGISTERS; nth > 0; nth--) {
    let at = (nth - 1) * instances() + number;
    bin = with_digit(bin, registers[at]);
    // A role that observes nothing in the next iteration must not pass on the strength of this one.
    registers[at] = 0xffffffff;
  }
  return bin;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn classify(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
  atomicAdd(&bins[bin_of(id.x)], 1);
  workgroupBarrier();
  for (var bin = index; bin < min(arrayLength(&tally), MOST_BINS); bin += WORKGROUP_SIZE) {
    let seen = atomicLoad(&bins[bin]);
    if seen > 0 && atomicAdd(&tally[bin].low, seen) > ~seen {
      atomicAdd(&tally[bin].high, 1);
    }
  }
  if id.x == 0 {
    iteration++;
  }
}

// In place of clearBuffer. It writes only the words that the instances use.
@compute @workgroup_size(WORKGROUP_SIZE)
fn clear(@builtin(global_invocation_id) id: vec3u) {
  atomicStore(&memory[x_in_storage(id.x)], 0);
  atomicStore(&memory[y_in_storage(id.x)], 0);
}

// What a tile tells the tiles after it. WGSL's atomics are relaxed, so a flag cannot vouch for a sum in
// another word. The sum goes in two 16-bit halves, each in one word with the flag, and counts once both agree.

const NOTHING = 0u;
// The value is the sum of the tile alone.
const OWN_SUM = 1u;
// The value is the sum of the tile and all before it.
const RUNNING_SUM = 2u;

struct Status {
  flag: u32,
  value: u32,
}

struct Halves {
  low: atomic<u32>,
  high: atomic<u32>,
}

// Must be cleared before each dispatch.
@group(0) @binding(3) var<storage, read_write> statuses: array<Halves>;

// The flag is in the high bits, so a late OWN_SUM cannot undo a RUNNING_SUM.
fn post(tile: u32, flag: u32, value: u32) {
  atomicMax(&statuses[tile].low, (flag << 16) | (value & 0xffff));
  atomicMax(&statuses[tile].high, (flag << 16) | (value >> 16));
}

fn status_of(tile: u32) -> Status {
  let low = atomicLoad(&statuses[tile].low);
  let high = atomicLoad(&statuses[tile].high);
  return Status(select(NOTHING, low >> 16, low >> 16 == high >> 16), (low & 0xffff) | (high << 16));
}

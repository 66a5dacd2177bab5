// Lanes leave the inner loop at different trips, and rejoin after it on each outer trip.
import super::flow::{WORKGROUP_SIZE, lane, note, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) index: u32, @builtin(subgroup_invocation_id) id: u32) {
  lane = id;

  for (var outer = 0u; outer <= lane % 3; outer++) {
    for (var inner = 0u; inner < 4; inner++) {
      if inner == (lane + outer) % 4 {
        note();
        break;
      }
      note();
    }
    note();
  }

  finish(index);
}

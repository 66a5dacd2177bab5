// The right side of && or || runs with just the lanes that the left side leaves undecided.
import super::flow::{WORKGROUP_SIZE, lane, note, noted, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) index: u32, @builtin(subgroup_invocation_id) id: u32) {
  lane = id;

  if lane % 2 == 0 && noted(lane % 4 == 0) {
    note();
  }
  if lane % 3 == 0 || (noted(lane % 3 == 1) && noted(lane > 1)) {
    note();
  }

  finish(index);
}

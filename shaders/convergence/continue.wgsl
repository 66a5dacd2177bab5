// Lanes that continue skip the rest of a trip, and rejoin the others in the continuing block.
import super::flow::{WORKGROUP_SIZE, lane, note, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) index: u32, @builtin(subgroup_invocation_id) id: u32) {
  lane = id;

  var trip = 0u;
  loop {
    if (lane + trip) % 3 == 0 {
      note();
      continue;
    }
    note();

    continuing {
      note();
      trip++;
      break if trip == 3;
    }
  }

  finish(index);
}

// Two selectors share each clause. Even maximal reconvergence lets a GPU run them apart.
import super::flow::{WORKGROUP_SIZE, lane, note, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) index: u32, @builtin(subgroup_invocation_id) id: u32) {
  lane = id;

  switch lane % 4 {
    case 0, 1 {
      note();
    }
    default {
      note();
    }
  }

  finish(index);
}

// Lanes leave a function at three places, and rejoin after the call. S is subgroupAdd.
import super::harness::{Invocation, WORKGROUP_SIZE, K, S, begin, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

fn odd_lanes_only(id: u32) -> u32 {
  if id % 2 == 0 {
    return 0;
  }
  let sum = S(id);
  if id < K {
    return sum;
  }
  return sum + S(id / 2);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  result.x = odd_lanes_only(id);
  result.y = S(id);

  finish(result);
  workgroupBarrier();
}

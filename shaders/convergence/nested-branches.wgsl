// Lanes part twice, and rejoin twice. S is subgroupAdd.
import super::harness::{Invocation, WORKGROUP_SIZE, K, S, begin, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  if id < K {
    result.x = S(id);
    if id % 2 == 0 {
      result.y = S(id);
    } else {
      result.y = S(id);
    }
    result.z = result.x + S(id);
  } else {
    result.x = S(id);
  }
  result.w = S(id);

  finish(result);
  workgroupBarrier();
}

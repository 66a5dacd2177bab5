// Both sides of a branch call one function, and stay apart inside it. S is subgroupAdd.
import super::harness::{Invocation, WORKGROUP_SIZE, K, S, begin, finish};
import super::calls::leaf;

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  if id < K {
    result = leaf(id);
  } else {
    result = leaf(id);
  }
  result.y = S(id);

  finish(result);
  workgroupBarrier();
}

// Two levels of calls, with no divergence. S is subgroupAdd.
import super::harness::{Invocation, WORKGROUP_SIZE, S, begin, finish};
import super::calls::nested;

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  result = nested(id);
  result.y = S(id);

  finish(result);
  workgroupBarrier();
}

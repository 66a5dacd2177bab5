// Some lanes end early, so no barrier can follow. S is subgroupAdd.
import super::harness::{Invocation, WORKGROUP_SIZE, K, S, begin, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  if id < K {
    result.x = S(id + 10);
    finish(result);
    return;
  }
  result.x = S(id);

  finish(result);
}

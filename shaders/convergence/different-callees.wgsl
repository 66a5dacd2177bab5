// Two sides reach one function through different callers. S is subgroupAdd.
import super::harness::{Invocation, WORKGROUP_SIZE, K, S, begin, finish};
import super::calls::nested;

enable subgroups;
diagnostic(off, subgroup_uniformity);

fn doubled(id: u32) -> vec4u {
  return nested(2 * id);
}

fn quadrupled(id: u32) -> vec4u {
  return nested(4 * id);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  if id < K {
    result = doubled(id);
  } else {
    result = quadrupled(id);
  }
  result.y = S(id);

  finish(result);
  workgroupBarrier();
}

// Each lane leaves the loop at another trip. S is subgroupAdd.
import super::harness::{Invocation, WORKGROUP_SIZE, S, begin, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  for (var trip = 0u; trip < id; trip++) {
    result.x += S(id);
  }

  finish(result);
  workgroupBarrier();
}

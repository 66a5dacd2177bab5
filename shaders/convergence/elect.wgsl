// The subgroup size, the lane, and whether it is the elected one.
import super::harness::{Invocation, WORKGROUP_SIZE, begin, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  result.x = invocation.subgroup_size;
  result.y = id;
  result.z = u32(subgroupElect());

  finish(result);
  workgroupBarrier();
}

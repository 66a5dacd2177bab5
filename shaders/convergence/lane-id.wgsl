// Each invocation writes its lane.
import super::harness::{Invocation, WORKGROUP_SIZE, begin, finish};

enable subgroups;
diagnostic(off, subgroup_uniformity);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let id = begin(invocation);
  var result = vec4u();

  result.x = id;

  finish(result);
  workgroupBarrier();
}

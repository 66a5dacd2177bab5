// A read after a barrier sees what was written before it.
import super::harness::{WORKGROUP_SIZE, barrier, begin, observe, role};
import super::plain::{read_x, write_x};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  if !begin(workgroup.x, workgroups.x, index) { return; }
  let writer = role(0);
  let reader = role(1);

  write_x(writer, 1);
  barrier();
  observe(reader, 0, read_x(reader));
}

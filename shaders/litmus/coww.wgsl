// Coherent writes: of two writes by one invocation, the later one lasts.
import super::harness::{WORKGROUP_SIZE, barrier, begin, keep_final_values, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  if !begin(workgroup.x, workgroups.x, index) { return; }
  let writer = role(0);

  store(writer.x, 1);
  barrier();
  store(writer.x, 2);

  keep_final_values();
}

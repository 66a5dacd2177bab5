// Read, then write: an invocation never reads what it has yet to write.
import super::harness::{WORKGROUP_SIZE, barrier, begin, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  if !begin(workgroup.x, workgroups.x, index) { return; }
  let reader = role(0);

  let r0 = load(reader.x);
  barrier();
  store(reader.x, 1);

  observe(reader, 0, r0);
}

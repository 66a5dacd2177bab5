// Coherent reads: having seen a write, a reader never goes back to the value before it.
import super::harness::{WORKGROUP_SIZE, barrier, begin, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  if !begin(workgroup.x, workgroups.x, index) { return; }
  let writer = role(0);
  let reader = role(1);

  store(writer.x, 1);

  let r0 = load(reader.x);
  barrier();
  let r1 = load(reader.x);

  observe(reader, 0, r0);
  observe(reader, 1, r1);
}

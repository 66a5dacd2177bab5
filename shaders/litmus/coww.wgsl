// Coherent writes: of two writes by one invocation, the later one lasts.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, keep_final_values, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let writer = role(0);

  store(writer.x, 1);
  barrier();
  store(writer.x, 2);

  keep_final_values();
}

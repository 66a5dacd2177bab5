// Atomicity: no write comes between the read and the write of an atomic addition.
import super::harness::{WORKGROUP_SIZE, Workgroup, add, begin, keep_final_values, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let adder = role(0);
  let rival = role(1);

  let r0 = add(adder.x, 1);

  store(rival.x, 2);

  observe(adder, 0, r0);
  keep_final_values();
}

// 2+2 writes: each writes both locations. Can both first writes be the ones that last?
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, keep_final_values, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let first = role(0);
  let second = role(1);

  store(first.x, 2);
  barrier();
  store(first.y, 1);

  store(second.y, 2);
  barrier();
  store(second.x, 1);

  keep_final_values();
}

// Store: can a write to x outlast one that was made after seeing the flag y?
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, keep_final_values, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let writer = role(0);
  let follower = role(1);

  store(writer.x, 2);
  barrier();
  store(writer.y, 1);

  let flag = load(follower.y);
  barrier();
  store(follower.x, 1);

  observe(follower, 0, flag);
  keep_final_values();
}

// Write, then read: a write that is read after one's own came later, so one's own cannot be the one that lasts.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, keep_final_values, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let reader = role(0);
  let rival = role(1);

  store(reader.x, 1);
  barrier();
  let r0 = load(reader.x);

  store(rival.x, 2);

  observe(reader, 0, r0);
  keep_final_values();
}

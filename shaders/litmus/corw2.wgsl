// Read, two writes: a write that was read before one's own came earlier, so it cannot be the one that lasts.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, keep_final_values, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let reader = role(0);
  let rival = role(1);

  let r0 = load(reader.x);
  barrier();
  store(reader.x, 1);

  store(rival.x, 2);

  observe(reader, 0, r0);
  keep_final_values();
}

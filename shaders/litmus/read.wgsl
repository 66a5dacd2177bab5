// Read: can the one who wrote y last still miss the x that was written before the other y?
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, keep_final_values, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let writer = role(0);
  let reader = role(1);

  store(writer.x, 1);
  barrier();
  store(writer.y, 1);

  store(reader.y, 2);
  barrier();
  let r0 = load(reader.x);

  observe(reader, 0, r0);
  keep_final_values();
}

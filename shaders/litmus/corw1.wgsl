// Read, then write: an invocation never reads what it has yet to write.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let reader = role(0);

  let r0 = load(reader.x);
  barrier();
  store(reader.x, 1);

  observe(reader, 0, r0);
}

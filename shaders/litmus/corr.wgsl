// Coherent reads: having seen a write, a reader never goes back to the value before it.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let writer = role(0);
  let reader = role(1);

  store(writer.x, 1);

  let r0 = load(reader.x);
  barrier();
  let r1 = load(reader.x);

  observe(reader, 0, r0);
  observe(reader, 1, r1);
}

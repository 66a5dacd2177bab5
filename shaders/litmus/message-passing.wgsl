// Message passing: x is the data, and y the flag. Can a reader see the flag, and still miss the data?
// This only approximates the test's acquire and release form, which WGSL cannot express: its atomics are all
// relaxed, and its barriers order memory only inside one workgroup.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let writer = role(0);
  let reader = role(1);

  store(writer.x, 1);
  barrier();
  store(writer.y, 1);

  let flag = load(reader.y);
  barrier();
  let data = load(reader.x);

  observe(reader, 0, flag);
  observe(reader, 1, data);
}

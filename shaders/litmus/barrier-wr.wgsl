// A read after a barrier sees what was written before it.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, observe, role};
import super::plain::{read_x, write_x};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let writer = role(0);
  let reader = role(1);

  write_x(writer, 1);
  barrier();
  observe(reader, 0, read_x(reader));
}

// A read before a barrier does not see what is written after it.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, observe, role};
import super::plain::{read_x, write_x};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let reader = role(0);
  let writer = role(1);

  let r0 = read_x(reader);
  barrier();
  write_x(writer, 1);

  observe(reader, 0, r0);
}

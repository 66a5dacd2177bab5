// A write after a barrier outlasts one that was made before it.
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, keep_final_values, role, store};
import super::plain::{ORDERED, read_x, write_x};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let early = role(0);
  let late = role(1);

  write_x(early, 1);
  barrier();
  write_x(late, 2);

  // Only the atomic x is classified.
  if ORDERED {
    barrier();
    store(early.x, read_x(early));
  }
  keep_final_values();
}

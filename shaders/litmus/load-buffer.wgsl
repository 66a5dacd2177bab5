// Load buffer: can two loads each see the store that comes after the other?
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let first = role(0);
  let second = role(1);

  let r0 = load(first.y);
  barrier();
  store(first.x, 1);

  let r1 = load(second.x);
  barrier();
  store(second.y, 1);

  observe(first, 0, r0);
  observe(second, 1, r1);
}

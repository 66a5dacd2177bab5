// Store buffer: each stores, then loads. Can both miss the other's store?
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let first = role(0);
  let second = role(1);

  store(first.x, 1);
  barrier();
  let r0 = load(first.y);

  store(second.y, 1);
  barrier();
  let r1 = load(second.x);

  observe(first, 0, r0);
  observe(second, 1, r1);
}

// Independent reads of independent writes: can two readers disagree on which write came first?
import super::harness::{WORKGROUP_SIZE, Workgroup, barrier, begin, load, observe, role, store};

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let x_writer = role(0);
  let y_writer = role(1);
  let x_first = role(2);
  let y_first = role(3);

  store(x_writer.x, 1);

  store(y_writer.y, 1);

  let r0 = load(x_first.x);
  barrier();
  let r1 = load(x_first.y);

  let r2 = load(y_first.y);
  barrier();
  let r3 = load(y_first.x);

  observe(x_first, 0, r0);
  observe(x_first, 1, r1);
  observe(y_first, 2, r2);
  observe(y_first, 3, r3);
}

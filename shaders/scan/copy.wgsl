// Reads and writes each value once, as any scan must. No scan can be faster than this.
import super::rows::{SHARE, load_rows, store_rows};

override WORKGROUP_SIZE = 256u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn copy(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  let first = workgroup.x * WORKGROUP_SIZE * SHARE + index;
  let upper = load_rows(first, WORKGROUP_SIZE);
  let lower = load_rows(first + 4 * WORKGROUP_SIZE, WORKGROUP_SIZE);
  store_rows(first, WORKGROUP_SIZE, upper);
  store_rows(first + 4 * WORKGROUP_SIZE, WORKGROUP_SIZE, lower);
}

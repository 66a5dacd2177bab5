@group(0) @binding(0) var<storage> old: array<u32, 4>;
@group(0) @binding(1) var<storage, read_write> next: array<u32, 4>;
@group(0) @binding(2) var<storage, read_write> sizes: array<u32, 4>;
@group(0) @binding(3) var<storage, read_write> visits: array<u32, 8>;

// After n steps from a single 1, this is row n of Pascal's triangle.
@compute @workgroup_size(4)
fn step(@builtin(local_invocation_index) i: u32) {
  next[i] = old[i] + select(old[max(i, 1) - 1], 0, i == 0);
}

@compute @workgroup_size(1)
fn plan() {
  sizes = array(99, next[1], 1, 1);
}

@compute @workgroup_size(4)
fn visit(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) i: u32) {
  if i == 0 {
    visits[group.x] += 1;
  }
}

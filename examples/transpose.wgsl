// Three ways to transpose a matrix of N by N. docs/profile.md goes from each to the next.
override N = 64u;
@group(0) @binding(0) var<storage, read> source: array<f32>;
@group(0) @binding(1) var<storage, read_write> turned: array<f32>;

@compute @workgroup_size(32, 8)
fn direct(@builtin(local_invocation_id) me: vec3u, @builtin(workgroup_id) group: vec3u) {
  let corner = group.xy * 32u;
  for (var row = me.y; row < 32u; row += 8u) {
    let value = source[(corner.y + row) * N + corner.x + me.x];
    turned[(corner.x + me.x) * N + corner.y + row] = value;
  }
}

// The words from one row of the tile to the next.
override PITCH = 32u;
var<workgroup> tile: array<f32, 32u * PITCH>;

@compute @workgroup_size(32, 8)
fn tiled(@builtin(local_invocation_id) me: vec3u, @builtin(workgroup_id) group: vec3u) {
  let corner = group.xy * 32u;
  for (var row = me.y; row < 32u; row += 8u) {
    tile[row * PITCH + me.x] = source[(corner.y + row) * N + corner.x + me.x];
  }
  workgroupBarrier();
  for (var row = me.y; row < 32u; row += 8u) {
    let value = tile[me.x * PITCH + row];
    turned[(corner.x + row) * N + corner.y + me.x] = value;
  }
}

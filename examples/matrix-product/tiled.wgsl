// Each workgroup makes one tile of c, from tiles of a and b that it stages in workgroup memory.
#include "matrices.wgsl"

override TILE = 8u;

var<workgroup> tile_a: array<f32, TILE * TILE>;
var<workgroup> tile_b: array<f32, TILE * TILE>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let slot = local.y * TILE + local.x;
  var sum = 0.0;
  for (var start = 0u; start < shape.inner; start += TILE) {
    // Past the edge of a matrix, a tile holds zeros.
    tile_a[slot] = 0.0;
    tile_b[slot] = 0.0;
    if id.y < shape.rows && start + local.x < shape.inner {
      tile_a[slot] = a[id.y * shape.inner + start + local.x];
    }
    if id.x < shape.columns && start + local.y < shape.inner {
      tile_b[slot] = b[(start + local.y) * shape.columns + id.x];
    }
    workgroupBarrier();

    for (var k = 0u; k < TILE; k++) {
      sum += tile_a[local.y * TILE + k] * tile_b[k * TILE + local.x];
    }
    workgroupBarrier();
  }
  if id.y < shape.rows && id.x < shape.columns {
    c[id.y * shape.columns + id.x] = sum;
  }
}

// One invocation an element: slow, and plainly right.
#include "matrices.wgsl"

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.x / shape.columns;
  let column = id.x % shape.columns;
  if row >= shape.rows { return; }

  var sum = 0.0;
  for (var k = 0u; k < shape.inner; k++) {
    sum += a[row * shape.inner + k] * b[k * shape.columns + column];
  }
  c[id.x] = sum;
}

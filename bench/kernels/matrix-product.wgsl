const N = 64u;

@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;

// One invocation for each element, and one workgroup for each row.
@compute @workgroup_size(64, 1, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.x / N;
  let column = id.x % N;
  var sum = 0.0f;
  for (var k = 0u; k < N; k++) {
    sum += a[row * N + k] * b[k * N + column];
  }
  out[id.x] = sum;
}

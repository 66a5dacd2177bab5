@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(64, 1, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var state = id.x;
  for (var step = 0u; step < 512u; step++) {
    state = state * 1664525u + 1013904223u;
  }
  out[id.x] = state;
}

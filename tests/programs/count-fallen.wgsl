@group(0) @binding(0) var<storage> heights: array<f32>;
@group(0) @binding(1) var<storage, read_write> fallen: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if heights[id.x] < -100.0 {
    fallen += 1u;
  }
}

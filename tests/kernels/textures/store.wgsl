// The tests put other formats in place of this one.
alias Texel = vec4<f32>;

@group(0) @binding(0) var<storage> values: array<Texel>;
@group(0) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  textureStore(image, id.xy, values[id.x + 8 * id.y]);
}

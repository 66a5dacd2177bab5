alias Channel = f32;

@group(0) @binding(0) var image: texture_2d<Channel>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4<Channel>>;

@compute @workgroup_size(6)
fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = textureLoad(image, vec2(i % 3, i / 3), 0);
}

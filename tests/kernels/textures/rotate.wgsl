@group(0) @binding(0) var ring: texture_storage_2d<r32uint, read_write>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let next = textureLoad(ring, vec2((i + 1) % 8, 0));
  textureBarrier();
  textureStore(ring, vec2(i, 0), next);
}

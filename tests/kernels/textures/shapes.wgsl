@group(0) @binding(0) var line: texture_storage_1d<r32uint, write>;
@group(0) @binding(1) var layers: texture_storage_2d_array<rg32sint, write>;
@group(0) @binding(2) var solid: texture_storage_3d<r32uint, read_write>;

@compute @workgroup_size(2, 2, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let code = 100 * id.z + 10 * id.y + id.x;
  if code < 10 {
    textureStore(line, id.x, vec4(code + 1));
  }
  textureStore(layers, id.xy, id.z, vec4(i32(code), -i32(code), 0, 0));
  if all(id < textureDimensions(solid)) {
    textureStore(solid, id, textureLoad(solid, id) + code);
  }
}

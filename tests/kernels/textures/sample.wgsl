@group(0) @binding(0) var<storage> points: array<vec3f>;
@group(0) @binding(1) var<storage, read_write> out: array<array<vec4f, 9>>;
@group(1) @binding(0) var how: sampler;
@group(1) @binding(1) var shadow: sampler_comparison;
@group(1) @binding(2) var flat: texture_2d<f32>;
@group(1) @binding(3) var layers: texture_2d_array<f32>;
@group(1) @binding(4) var solid: texture_3d<f32>;
@group(1) @binding(5) var line: texture_1d<f32>;
@group(1) @binding(6) var depths: texture_depth_2d;

fn shifted(image: texture_2d<f32>, by: sampler, at: vec2f) -> vec4f {
  return textureSampleLevel(image, by, at, 0, vec2(1, -2));
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // From -1 to 2, and clear of where one texel gives way to the next.
  let at = (floor(points[id.x] * 48) - 15.5) / 16;
  out[id.x] = array(
    shifted(flat, how, at.xy),
    textureSampleGrad(layers, how, at.xy, id.x % 4, vec2f(), vec2f()),
    textureSampleLevel(solid, how, at, 0),
    textureSampleBaseClampToEdge(flat, how, at.xy),
    textureGather(2, layers, how, at.xy, 1),
    textureGatherCompare(depths, shadow, at.xy, points[id.x].z),
    vec4(textureSampleCompareLevel(depths, shadow, at.xy, points[id.x].z)),
    textureLoad(line, id.x % textureDimensions(line), 0),
    vec4f(vec3f(textureDimensions(solid)), f32(textureNumLayers(layers) + textureNumLevels(flat))),
  );
}

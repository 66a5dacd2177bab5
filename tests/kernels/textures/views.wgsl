@group(0) @binding(0) var<storage> points: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> out: array<array<vec4f, 7>>;
@group(1) @binding(0) var how: sampler;
@group(1) @binding(1) var shadow: sampler_comparison;
@group(1) @binding(2) var sky: texture_cube<f32>;
@group(1) @binding(3) var skies: texture_cube_array<f32>;
@group(1) @binding(4) var depths: texture_depth_cube;
@group(1) @binding(5) var video: texture_external;

// How far the points reach from the middle of a face. At 1, a filter reaches over the edge.
override ALONG = 1.0;
override ACROSS = 0.7;

fn look(cube: texture_cube<f32>, direction: vec3f) -> vec4f {
  return textureSampleLevel(cube, how, direction, 0);
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // On each face in turn, clear of where one texel gives way to the next.
  let at = (floor(points[id.x] * 16) - 7.5) / 8;
  var direction = vec3(select(1.0, -1.0, id.x % 2 == 0), at * vec2(ALONG, ACROSS));
  if id.x % 4 < 2 { direction = direction.xzy; }
  for (var turn = 0u; turn < id.x / 4 % 3; turn++) { direction = direction.yzx; }

  out[id.x] = array(
    look(sky, 4 * direction),
    textureSampleGrad(skies, how, direction, id.x % 5, vec3f(), vec3f()),
    textureGather(1, sky, how, direction),
    vec4(textureSampleCompareLevel(depths, shadow, direction, points[id.x].x)),
    textureSampleBaseClampToEdge(video, how, at + 1.0 / 64 / 3),
    textureLoad(video, vec2(id.x % 4, id.x / 64)),
    vec4f(vec4(textureDimensions(sky), textureNumLayers(skies), textureDimensions(video).x)),
  );
}

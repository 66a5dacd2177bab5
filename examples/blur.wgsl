// A separable Gaussian blur: one pass along the rows, and one down the columns.
// Each workgroup reads its stretch of a line once, with a margin on either side.

const WIDTH = 64;
const RADIUS = 4;
const WEIGHTS = array(70.0, 56.0, 28.0, 8.0, 1.0);
const TOTAL_WEIGHT = 256.0;

override VERTICAL = false;

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var blurred: texture_storage_2d<rgba8unorm, write>;

var<workgroup> stretch: array<vec4f, WIDTH + 2 * RADIUS>;

@compute @workgroup_size(select(WIDTH, 1, VERTICAL), select(1, WIDTH, VERTICAL))
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let along = select(vec2(1, 0), vec2(0, 1), VERTICAL);
  let pixel = vec2i(id.xy);
  let last = vec2i(textureDimensions(image)) - 1;
  let own = i32(local);

  for (var slot = own; slot < WIDTH + 2 * RADIUS; slot += WIDTH) {
    let source = pixel + along * (slot - own - RADIUS);
    stretch[slot] = textureLoad(image, clamp(source, vec2(0), last), 0);
  }
  workgroupBarrier();

  var sum = vec4f();
  for (var step = -RADIUS; step <= RADIUS; step++) {
    sum += WEIGHTS[abs(step)] * stretch[own + RADIUS + step];
  }
  textureStore(blurred, pixel, sum / TOTAL_WEIGHT);
}

@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
@group(0) @binding(2) var<storage, read_write> anyone: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  var sum = 0u;
  for (var k = 0u; k < 4u; k++) {
    var term = 0u;
    term += values[i] + k;
    sum += term;
  }
  out[i] = sum;
  anyone = i; // lanescope-ignore data-race
}

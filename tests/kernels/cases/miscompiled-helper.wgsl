@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
@group(0) @binding(2) var<storage, read_write> drawn: atomic<u32>;
@group(0) @binding(3) var<storage, read_write> tickets: array<u32>;

fn twice(value: u32) -> u32 { return value * 2u; }

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  var sum = 0u;
  for (var k = 0u; k < 4u; k++) {
    var term: u32;
    term += values[i] + k;
    sum += term;
  }
  out[i] = twice(sum);
  tickets[i] = twice(atomicAdd(&drawn, 1u));
}

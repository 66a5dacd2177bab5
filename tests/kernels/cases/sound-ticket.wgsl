@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
@group(0) @binding(2) var<storage, read_write> drawn: atomic<u32>;
var<workgroup> tile: u32;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) me: u32) {
  if me == 0u { tile = atomicAdd(&drawn, 1u); }
  let i = workgroupUniformLoad(&tile) * 64u + me;
  var sum = 0u;
  for (var k = 0u; k < 4u; k++) {
    var term = 0u;
    term += values[i] + k;
    sum += term;
  }
  out[i] = sum;
}

// f16 in arithmetic, conversions and memory.
enable f16;

struct Sample { one: f16, three: vec3h, turn: mat2x2h, bits: u32, wide: f32 }
@group(0) @binding(0) var<storage, read_write> out: array<Sample, 32>;
var<workgroup> neighbours: array<f16, 32>;

@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) i: u32) {
  let x = f16(i) * 0.375h - 4;
  neighbours[i] = x;
  workgroupBarrier();
  let y = neighbours[31 - i];
  let turn = mat2x2(x, y, -y, 0x1p-2h);
  out[i] = Sample(
    2048h + f16(i * 2),
    vec3(floor(x), max(x, y), f16(i32(y))) * bitcast<vec2h>(0x3c004000u + i * 0x400 % 0x1000).x,
    turn * turn,
    bitcast<u32>(vec2(x, y)),
    f32(x * 8),
  );
}

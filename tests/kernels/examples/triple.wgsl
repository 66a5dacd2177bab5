override FACTOR: u32 = 3;

@group(0) @binding(0) var<storage, read> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&out) {
    out[id.x] = input[id.x] * FACTOR;
  }
}

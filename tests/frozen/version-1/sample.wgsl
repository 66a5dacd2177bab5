override FACTOR: u32 = 1;

struct Settings { bias: u32 }

@group(0) @binding(0) var<storage, read> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
@group(0) @binding(2) var<uniform> settings: Settings;

@compute @workgroup_size(4)
fn scale(@builtin(global_invocation_id) id: vec3u) {
  out[id.x] = input[id.x] * FACTOR;
}

@compute @workgroup_size(4)
fn shift(@builtin(global_invocation_id) id: vec3u) {
  out[id.x] += settings.bias; // @print id.x
}

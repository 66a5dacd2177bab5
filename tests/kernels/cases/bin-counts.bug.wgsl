@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>, 64>;
var<workgroup> bins: array<atomic<u32>, 64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) me: u32) {
  atomicAdd(&bins[values[id.x] % 64u], 1u);
  atomicAdd(&out[me], atomicLoad(&bins[me]));
}

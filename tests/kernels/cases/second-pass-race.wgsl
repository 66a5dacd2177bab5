@group(0) @binding(0) var<storage, read> a: array<u32>;
@group(0) @binding(1) var<storage, read_write> o: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  o[id.x] = select(a[id.x], 0u, id.x >= 60u);
}

@compute @workgroup_size(64)
fn second(@builtin(local_invocation_index) me: u32) {
  o[me] = o[63u - me] + 1u;
}

// Counts bytes by their high four bits.
@group(0) @binding(0) var<storage> bytes: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, 16>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&bytes) {
    atomicAdd(&bins[bytes[id.x] >> 4], 1);
  }
}

// Counts the values by their hashes, straight into storage.
@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) me: u32) {
  for (var k = 0u; k < 16u; k++) {
    let value = values[(group.x * 16u + k) * 256u + me];
    atomicAdd(&bins[(value * 2654435761u) >> 24u], 1u);
  }
}

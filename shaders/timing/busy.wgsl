// Enough work to take a time that any clock can see. The idle pass is this kernel with no workgroups.
const STEPS = 512u;

@group(0) @binding(0) var<storage, read_write> out: array<atomic<u32>, 4096>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var v = id.x;
  for (var taken = 0u; taken < STEPS; taken++) {
    v = v * 1664525 + 1013904223;
  }
  atomicStore(&out[id.x % 4096], v);
}

// Each invocation sums 64 values that lie side by side.
@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
var<workgroup> partial: atomic<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) me: u32) {
  var sum = 0u;
  for (var k = 0u; k < 64u; k++) {
    sum += values[group.x * 16384u + me * 64u + k];
  }
  atomicAdd(&partial, sum);
  workgroupBarrier();
  if me == 0u {
    atomicAdd(&total, atomicLoad(&partial));
  }
}

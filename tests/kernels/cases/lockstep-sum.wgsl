@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
var<workgroup> tile: array<u32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) me: u32) {
  tile[me] = values[group.x * 64u + me];
  workgroupBarrier();
  for (var reach = 32u; reach > 0u; reach /= 2u) {
    if me < reach { tile[me] += tile[me + reach]; }
    if reach > 2u { workgroupBarrier(); }
  }
  if me == 0u { out[group.x] = tile[0]; }
}

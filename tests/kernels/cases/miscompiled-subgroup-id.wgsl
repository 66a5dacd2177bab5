enable subgroups;

@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
var<workgroup> parts: array<u32, 64>;

@compute @workgroup_size(64)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(subgroup_id) subgroup: u32,
  @builtin(num_subgroups) subgroups: u32,
) {
  let i = id.x;
  var sum = 0u;
  for (var k = 0u; k < 4u; k++) {
    var term: u32;
    term += values[i] + k;
    sum += term;
  }
  let part = subgroupAdd(sum);
  if subgroupElect() { parts[subgroup] = part; }
  workgroupBarrier();
  var total = 0u;
  for (var k = 0u; k < subgroups; k++) { total += parts[k]; }
  out[i] = total;
}

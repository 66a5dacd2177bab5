// A workgroup's sum: subgroup sums, a barrier, and a loop over them. SALT makes each compile a new one.
enable subgroups;

const SALT = 1u;

@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
var<workgroup> partial: array<u32, 64>;

@compute @workgroup_size(256)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_size) size: u32,
) {
  let sum = subgroupAdd(values[id.x] * SALT);
  if subgroupElect() {
    partial[index / size] = sum;
  }
  workgroupBarrier();

  var total = 0u;
  for (var nth = 0u; nth < 256 / size; nth++) {
    total += partial[nth];
  }
  out[id.x] = total;
}

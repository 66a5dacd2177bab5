// Keeps the odd values of each subgroup, packed together, with one atomic for the whole subgroup.
// It has a convergence bug, which docs/debugger.md finds.
enable subgroups;
diagnostic(off, subgroup_uniformity);

@group(0) @binding(0) var<storage, read> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> kept: array<u32>;
@group(0) @binding(2) var<storage, read_write> count: atomic<u32>;

fn reserve(slots: u32) -> u32 {
  var first = 0u;
  if subgroupElect() {
    first = atomicAdd(&count, subgroupAdd(slots));
  }
  return subgroupBroadcastFirst(first) + subgroupExclusiveAdd(slots);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let value = values[id.x];
  if value % 2 == 1 {
    let slot = reserve(1);
    kept[slot] = value;
  }
}

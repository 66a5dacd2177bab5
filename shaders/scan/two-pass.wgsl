// An exclusive sum in its plainest form: a workgroup is one subgroup, and has one value a lane.
// Each workgroup adds up all the sums before its own, so the work grows with the square of the length.
enable subgroups;

// The setup ties it to the size that the kernel runs at.
override SUBGROUP_SIZE: u32;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@group(0) @binding(2) var<storage> earlier_sums: array<u32>;
@group(0) @binding(3) var<storage, read_write> out: array<u32>;

// Runs for each workgroup but the last, whose sum nobody needs.
@compute @workgroup_size(SUBGROUP_SIZE)
fn sum(@builtin(workgroup_id) workgroup: vec3u, @builtin(subgroup_invocation_id) lane: u32) {
  let total = subgroupAdd(input[workgroup.x * SUBGROUP_SIZE + lane]);
  if subgroupElect() {
    sums[workgroup.x] = total;
  }
}

@compute @workgroup_size(SUBGROUP_SIZE)
fn scan(@builtin(workgroup_id) workgroup: vec3u, @builtin(subgroup_invocation_id) lane: u32) {
  var share = 0u;
  for (var earlier = lane; earlier < workgroup.x; earlier += SUBGROUP_SIZE) {
    share += earlier_sums[earlier];
  }
  let index = workgroup.x * SUBGROUP_SIZE + lane;
  out[index] = subgroupAdd(share) + subgroupExclusiveAdd(input[index]);
}

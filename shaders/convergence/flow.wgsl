// Each invocation keeps a hash of the ballots that it took part in, to be held against the reference's.
enable subgroups;
diagnostic(off, subgroup_uniformity);

// No subgroup size divides it, so the last subgroup is always partial.
const WORKGROUP_SIZE = 70u;

@group(0) @binding(0) var<storage, read_write> hashes: array<u32>;
// Sums that were wrong for the lanes that took part. However lanes are grouped, there must be none.
@group(0) @binding(1) var<storage, read_write> wrong_sums: array<u32>;

var<private> lane: u32;
var<private> hash: u32;
var<private> wrong: u32;

fn note() {
  let ballot = subgroupBallot(true);
  hash = 31 * hash + dot(ballot, vec4(1, 3, 5, 7));
  wrong += u32(subgroupAdd(1u) != dot(countOneBits(ballot), vec4(1)));
}

// For the right side of && and ||.
fn noted(value: bool) -> bool {
  note();
  return value;
}

fn finish(index: u32) {
  note();
  hashes[index] = hash;
  wrong_sums[index] = wrong;
}

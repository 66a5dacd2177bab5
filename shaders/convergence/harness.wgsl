// What the convergence scenarios share: where results go, and a record of who took each sum.
enable subgroups;
diagnostic(off, subgroup_uniformity);

// No subgroup size divides it, so the last subgroup is always partial.
const WORKGROUP_SIZE = 70u;
const MOST_SUMS = 128u;

struct Invocation {
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_invocation_id) lane: u32,
  @builtin(subgroup_size) subgroup_size: u32,
}

// WGSL promises neither a subgroup size nor a lane mapping, so the oracle works from what is recorded here.
struct Witness {
  subgroup_size: u32,
  lane: u32,
  leader: u32,
  sums: u32,
  ballots: array<vec4u, MOST_SUMS>,
}

@group(0) @binding(0) var<storage, read_write> out: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> witnesses: array<Witness>;

var<workgroup> staged: array<vec4u, WORKGROUP_SIZE>;
var<private> me: Invocation;

// Where lanes part: at 10, or just past the middle of a subgroup too small for that.
var<private> K: u32;

fn slot() -> u32 {
  return me.workgroup.x * WORKGROUP_SIZE + me.index;
}

// Returns the lane.
fn begin(invocation: Invocation) -> u32 {
  me = invocation;
  K = select(me.subgroup_size / 2 + 1, 10u, me.subgroup_size >= 16);
  witnesses[slot()].subgroup_size = me.subgroup_size;
  witnesses[slot()].lane = me.lane;
  witnesses[slot()].leader = subgroupMin(me.index);
  return me.lane;
}

// subgroupAdd, with a ballot beside it that tells another grouping of lanes from a wrong sum.
fn S(value: u32) -> u32 {
  let ballot = subgroupBallot(true);
  let sum = subgroupAdd(value);
  let witness = &witnesses[slot()];
  (*witness).ballots[min((*witness).sums, MOST_SUMS - 1)] = ballot;
  (*witness).sums++;
  return sum;
}

// The result goes through workgroup memory, as a real kernel's would.
fn finish(result: vec4u) {
  staged[me.index] = result;
  out[slot()] = staged[me.index];
}

// WGSL does not say which invocations share a subgroup, or that a subgroup is full. So each subgroup
// claims the next free run of ranks, and the algorithms work in the order of those.
enable subgroups;

struct Seat {
  // local_invocation_index.
  index: u32,
  lane: u32,
  // How many lanes this subgroup really has.
  lanes: u32,
  subgroup: u32,
  // Counts through subgroup 0, then subgroup 1, and so on without gaps.
  rank: u32,
}

// Subgroups in the high half and invocations in the low one, so that one addition orders both alike.
var<workgroup> seated: atomic<u32>;

// Call it once, before any lanes have parted.
fn take_seat(index: u32, lane: u32) -> Seat {
  let lanes = subgroupAdd(1u);
  let claim = select(0u, (1u << 16) | lanes, lane == 0);
  // All lanes add, so that they have no branch to rejoin after.
  let before = subgroupBroadcastFirst(atomicAdd(&seated, claim));
  return Seat(index, lane, lanes, before >> 16, (before & 0xffff) + lane);
}

// Valid once a barrier has followed take_seat.
fn subgroup_count() -> u32 {
  return atomicLoad(&seated) >> 16;
}

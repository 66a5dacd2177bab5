// The part of trace.wgsl that needs subgroups. Its branches go the same way in the whole workgroup.

var<private> lanescope_lanes: u32;

fn lanescope_put_ballot() {
  let ballot = subgroupBallot(true);
  lanescope_put(ballot.x);
  if lanescope_MOST_LANES > 32u && lanescope_lanes > 32u {
    lanescope_put(ballot.y);
    lanescope_put(ballot.z);
    lanescope_put(ballot.w);
  }
}

fn lanescope_step(site: u32) -> bool {
  if lanescope_is_logging {
    lanescope_put((1u << 30u) | site);
    lanescope_put_ballot();
  }
  return true;
}

// The part of trace.wgsl that needs subgroups. narrow-ballots.wgsl or wide-ballots.wgsl goes with it.

var<private> lanescope_lanes: u32;

fn lanescope_put_ballot() {
  let ballot = subgroupBallot(true);
  lanescope_put(ballot.x);
  lanescope_put_wide(ballot);
}

fn lanescope_step(site: u32) -> bool {
  lanescope_put((1u << 30u) | site);
  lanescope_put_ballot();
  return true;
}

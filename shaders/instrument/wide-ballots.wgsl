// The part of trace.wgsl that needs subgroups, where one may have more than 32 lanes.

var<private> lanescope_lanes: u32;

fn lanescope_step(site: u32) -> bool {
  let ballot = subgroupBallot(true);
  lanescope_put((1u << 30u) | site, ballot.x, ballot.y, ballot.z);
  lanescope_put_wide(ballot.w, 0u, 0u, 0u);
  return true;
}

// A cell that only a ballot of four words reaches into. The branch goes the same way in the whole workgroup.
fn lanescope_put_wide(a: u32, b: u32, c: u32, d: u32) {
  if lanescope_lanes > 32u {
    lanescope_put(a, b, c, d);
  }
}

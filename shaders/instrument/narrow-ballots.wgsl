// The part of trace.wgsl that needs subgroups, where none has more than 32 lanes.

fn lanescope_step(site: u32) -> bool {
  lanescope_put((1u << 30u) | site, subgroupBallot(true).x, 0u, 0u);
  return true;
}

fn lanescope_put_wide(a: u32, b: u32, c: u32, d: u32) {}

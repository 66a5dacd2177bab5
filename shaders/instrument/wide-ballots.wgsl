// The branch goes the same way in the whole workgroup.
fn lanescope_put_wide(ballot: vec4<u32>) {
  if lanescope_lanes > 32u {
    lanescope_put(ballot.y);
    lanescope_put(ballot.z);
    lanescope_put(ballot.w);
  }
}

// Where no subgroup has more than 32 lanes.
fn lanescope_put_wide(ballot: vec4<u32>) {}

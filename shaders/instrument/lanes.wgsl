// Called first thing in the entry point, while the whole subgroup is still together.
// The word is `laneWord` of core/trace/lane-map.ts.
fn lanescope_record_lane(local_index: u32, lane: u32, size: u32) {
  let leader = subgroupMin(local_index);
  if lanescope_invocation < arrayLength(&lanescope_probe.lanes) {
    lanescope_probe.lanes[lanescope_invocation] = lane | (size << 8u) | (leader << 16u);
  }
}

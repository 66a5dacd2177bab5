// For a condition that is the same in the whole workgroup, where WGSL's analysis cannot see that.

var<workgroup> lanescope_choice: bool;

fn lanescope_uniformly(condition: bool, local_index: u32) -> bool {
  if local_index == 0u {
    lanescope_choice = condition;
  }
  return workgroupUniformLoad(&lanescope_choice);
}

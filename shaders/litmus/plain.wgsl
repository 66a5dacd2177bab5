// An x that is plain memory wherever the barrier orders the roles. Anywhere else, plain accesses would race
// and leave the whole run undefined, so it is atomic there.
import super::harness::{ACROSS, BARRIER, Instance, MEMORY, WORKGROUP, WORKGROUP_SIZE, load, store};

override ORDERED = !ACROSS && BARRIER == MEMORY;

@group(0) @binding(5) var<storage, read_write> plain: array<u32>;
var<workgroup> local_plain: array<u32, WORKGROUP_SIZE>;

fn read_x(instance: Instance) -> u32 {
  if !ORDERED {
    return load(instance.x);
  }
  if MEMORY == WORKGROUP {
    return local_plain[instance.x];
  }
  return plain[instance.number];
}

fn write_x(instance: Instance, value: u32) {
  if !ORDERED {
    store(instance.x, value);
  } else if MEMORY == WORKGROUP {
    local_plain[instance.x] = value;
  } else {
    plain[instance.number] = value;
  }
}

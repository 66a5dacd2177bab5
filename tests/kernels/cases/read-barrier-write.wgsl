@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) me: u32) {
  let value = data[me];
  workgroupBarrier();
  data[3u - me] = value;
}

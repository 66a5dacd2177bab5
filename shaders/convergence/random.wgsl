
fn helper() {
  // HELPER
}

fn body() {
  // BODY
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(local_invocation_index) index: u32, @builtin(subgroup_invocation_id) id: u32) {
  lane = id;
  body();
  finish(index);
}

// Adjacent writes: x and y are two f16s in one 32-bit word, and a write to one must leave the other alone.
import super::harness::{
  MEMORY, WORKGROUP, WORKGROUP_SIZE, Workgroup, begin, memory, role, x_in_storage, y_in_storage
};

enable f16;

@group(0) @binding(5) var<storage, read_write> plain: array<f16>;
var<workgroup> local_plain: array<f16, 2 * WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn test(workgroup: Workgroup, @builtin(local_invocation_index) index: u32) {
  if !begin(workgroup, index) { return; }
  let left = role(0);
  let right = role(1);

  if MEMORY == WORKGROUP {
    local_plain[2 * left.x] = 1;
    local_plain[2 * right.x + 1] = 2;
    workgroupBarrier();
    plain[2 * left.number] = local_plain[2 * left.x];
    plain[2 * left.number + 1] = local_plain[2 * left.x + 1];
  } else {
    plain[2 * left.number] = 1;
    plain[2 * right.number + 1] = 2;
  }
}

// Moves the final values to where they are classified.
@compute @workgroup_size(WORKGROUP_SIZE)
fn collect(@builtin(global_invocation_id) id: vec3u) {
  atomicStore(&memory[x_in_storage(id.x)], u32(plain[2 * id.x]));
  atomicStore(&memory[y_in_storage(id.x)], u32(plain[2 * id.x + 1]));
}

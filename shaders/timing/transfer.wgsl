// Clears or copies a buffer. To time clearBuffer or copyBufferToBuffer instead, the setup gives the pass
// that command and no workgroups.
override WORKGROUP_SIZE = 256u;
// vec4s an invocation, a workgroup's width apart.
const SHARE = 4u;

@group(0) @binding(0) var<storage> input: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4u>;

fn store(at: u32, value: vec4u) {
  if at < arrayLength(&out) {
    out[at] = value;
  }
}

fn load(at: u32) -> vec4u {
  return input[min(at, arrayLength(&input) - 1)];
}

fn places_of(workgroup: u32, index: u32) -> vec4u {
  return (workgroup * SHARE + vec4u(0, 1, 2, 3)) * WORKGROUP_SIZE + index;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn clear(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  let at = places_of(workgroup.x, index);
  store(at.x, vec4u());
  store(at.y, vec4u());
  store(at.z, vec4u());
  store(at.w, vec4u());
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn copy(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  let at = places_of(workgroup.x, index);
  // All loads come first, so that they are under way together.
  let values = array(load(at.x), load(at.y), load(at.z), load(at.w));
  store(at.x, values[0]);
  store(at.y, values[1]);
  store(at.z, values[2]);
  store(at.w, values[3]);
}

// Keeps what the GPU was free to choose: the result of each atomic operation, and each subgroup_id.
// core/instrument/choices.ts puts the calls in, and reads the buffer.

struct lanescope_Choices {
  // It counts on past the last row, and so says how many were needed.
  count: atomic<u32>,
  // Set if a compare-exchange failed although it found what it expected.
  failed_spuriously: atomic<u32>,
  // An invocation and a value. Those of one invocation are in the order in which it got them.
  rows: array<vec2<u32>>,
}

@group(0) @binding(lanescope_CHOICES_BINDING) var<storage, read_write> lanescope_choices: lanescope_Choices;

var<private> lanescope_chooser: u32;

fn lanescope_start_choosing(group: vec3<u32>, groups: vec3<u32>, local_index: u32) {
  let workgroup_index = group.x + groups.x * (group.y + groups.y * group.z);
  lanescope_chooser = workgroup_index * lanescope_CHOOSERS + local_index;
}

fn lanescope_keep_u32(value: u32) -> u32 {
  let row = atomicAdd(&lanescope_choices.count, 1u);
  if row < arrayLength(&lanescope_choices.rows) {
    lanescope_choices.rows[row] = vec2(lanescope_chooser, value);
  }
  return value;
}

fn lanescope_keep_i32(value: i32) -> i32 {
  return bitcast<i32>(lanescope_keep_u32(bitcast<u32>(value)));
}

// What a compare-exchange gives has no name, so no function can take or return it. These stand in for it.
struct lanescope_Exchange_u32 {
  old_value: u32,
  exchanged: bool,
}

struct lanescope_Exchange_i32 {
  old_value: i32,
  exchanged: bool,
}

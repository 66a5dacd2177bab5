// What tracing, watchpoints and prints share: one more buffer, and which dispatch of its pass this is.

struct lanescope_Log {
  // Invocations that have started, over all dispatches of the pass.
  started: atomic<u32>,
  counters: array<atomic<u32>, lanescope_COUNTERS>,
  words: array<lanescope_Cell>,
}

@group(0) @binding(lanescope_LOG_BINDING) var<storage, read_write> lanescope_log: lanescope_Log;

var<private> lanescope_cursor: u32;

// Indices that a statement has used, kept so that it can say where it wrote without working them out twice.
var<private> lanescope_indices: array<u32, lanescope_INDICES>;

fn lanescope_index_u32(value: u32, nth: u32) -> u32 {
  lanescope_indices[nth] = value;
  return value;
}

fn lanescope_index_i32(value: i32, nth: u32) -> i32 {
  lanescope_indices[nth] = u32(value);
  return value;
}

fn lanescope_index_vec2u(value: vec2<u32>, nth: u32) -> vec2<u32> {
  return vec2(lanescope_index_u32(value.x, nth), lanescope_index_u32(value.y, nth + 1u));
}

fn lanescope_index_vec3u(value: vec3<u32>, nth: u32) -> vec3<u32> {
  return vec3(lanescope_index_vec2u(value.xy, nth), lanescope_index_u32(value.z, nth + 2u));
}

fn lanescope_index_vec2i(value: vec2<i32>, nth: u32) -> vec2<i32> {
  return vec2<i32>(lanescope_index_vec2u(vec2<u32>(value), nth));
}

fn lanescope_index_vec3i(value: vec3<i32>, nth: u32) -> vec3<i32> {
  return vec3<i32>(lanescope_index_vec3u(vec3<u32>(value), nth));
}

// Where a store to a texture goes. A trace gives every texel four channels, as the store does.
fn lanescope_texel(variable: u32, at: vec3<u32>, size: vec3<u32>) -> vec2<u32> {
  if at.x >= size.x || at.y >= size.y || at.z >= size.z {
    return vec2(0xffffffffu, 0u);
  }
  return vec2(variable, 4u * lanescope_flat(at, size));
}

// Arguments are evaluated from left to right, so this runs code in the middle of a condition.
fn lanescope_then(first: bool, value: bool) -> bool {
  return value;
}

fn lanescope_flat(id: vec3<u32>, extent: vec3<u32>) -> u32 {
  return id.x + extent.x * (id.y + extent.y * id.z);
}

// Dispatches do not overlap, so each takes a whole stretch of the count.
fn lanescope_count_turn(invocations: u32) -> u32 {
  if !lanescope_REPEATS {
    return 0u;
  }
  return atomicAdd(&lanescope_log.started, 1u) / invocations;
}

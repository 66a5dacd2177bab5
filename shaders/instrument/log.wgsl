// What tracing, watchpoints and prints share: one more buffer, and which dispatch of its pass this is.

struct lanescope_Log {
  // Each dispatch of the pass advances this by the same span.
  started: atomic<u32>,
  counters: array<atomic<u32>, lanescope_COUNTERS>,
  words: array<lanescope_Cell>,
}

@group(0) @binding(lanescope_LOG_BINDING) var<storage, read_write> lanescope_log: lanescope_Log;

// Set in the variable of an address if an index on the way to it was out of bounds.
const lanescope_STRAY = 1u << 31u;

var<private> lanescope_cursor: u32;
// The size of this dispatch. That of an indirect one may change from turn to turn.
var<private> lanescope_workgroups: u32;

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

// The address of an element, as a device that clamps indices finds it.
fn lanescope_element(at: vec2<u32>, index: u32, count: u32, scalars: u32) -> vec2<u32> {
  return vec2(at.x | select(0u, lanescope_STRAY, index >= count), at.y + min(index, count - 1u) * scalars);
}

// Where a store to a texture goes. A trace gives every texel four channels, as the store does.
// `texture` has the size, and then the variable.
fn lanescope_texel(texture: vec4<u32>, at: vec3<u32>) -> vec2<u32> {
  let size = texture.xyz;
  if at.x >= size.x || at.y >= size.y || at.z >= size.z {
    return vec2(0xffffffffu, 0u);
  }
  return vec2(texture.w, 4u * lanescope_flat(at, size));
}

// Arguments are evaluated from left to right, so this runs code in the middle of a condition.
fn lanescope_then(first: bool, value: bool) -> bool {
  return value;
}

fn lanescope_flat(id: vec3<u32>, extent: vec3<u32>) -> u32 {
  return id.x + extent.x * (id.y + extent.y * id.z);
}

// Dispatches do not overlap, so each takes a whole span of the count if the shares of its callers add up to that.
fn lanescope_count_turn(share: u32, span: u32) -> u32 {
  if !lanescope_REPEATS {
    return 0u;
  }
  return atomicAdd(&lanescope_log.started, share) / span;
}

// Every invocation of the dispatch must call this. The first adds what the others leave of the span.
fn lanescope_turn_of(workgroup_index: u32, local_index: u32) -> u32 {
  let others = lanescope_workgroups * lanescope_INVOCATIONS - 1u;
  let is_first = (workgroup_index | local_index) == 0u;
  return lanescope_count_turn(select(1u, lanescope_TURN_SPAN - others, is_first), lanescope_TURN_SPAN);
}

// A watchpoint over the whole dispatch. Each write to the watched scalar takes the next row of a ring,
// so the row before the count is the last write: its dispatch, workgroup and invocation.

var<private> lanescope_writer: vec3<u32>;

fn lanescope_start(workgroup_index: u32, local_index: u32) {
  lanescope_writer = vec3(lanescope_count_turn(lanescope_DISPATCHED), workgroup_index, local_index);
}

fn lanescope_begin_write(slot: u32, at: vec2<u32>, scalars: u32) {
  if at.x == lanescope_WATCHED.x && lanescope_WATCHED.y - at.y < scalars {
    let row = 3u * (atomicAdd(&lanescope_log.counters[0], 1u) % (arrayLength(&lanescope_log.words) / 3u));
    lanescope_log.words[row] = lanescope_writer.x;
    lanescope_log.words[row + 1u] = lanescope_writer.y;
    lanescope_log.words[row + 2u] = lanescope_writer.z;
  }
}

// Values are not kept: the trace that follows has them.
fn lanescope_put(word: u32) {}

// Each invocation of the traced workgroup logs into a region of its own. core/trace/format.ts has the records.
// A log ends at the first record that starts with a zero. Once it is full, the last word of its region counts
// the words that it would have needed. The other turns of a pass log into one spare word after the regions.

var<private> lanescope_first: u32;
var<private> lanescope_room: u32;

fn lanescope_start(workgroup_index: u32, local_index: u32) {
  if workgroup_index == lanescope_WORKGROUP {
    let spare = arrayLength(&lanescope_log.words) - 1u;
    let region = spare / lanescope_INVOCATIONS;
    let is_traced = lanescope_count_turn(lanescope_INVOCATIONS) == lanescope_TURN;
    lanescope_first = select(spare, local_index * region, is_traced);
    lanescope_room = select(0u, region - 1u, is_traced);
  }
}

// It is inlined at every site, so it is one store. A branch could itself part the lanes.
fn lanescope_put(word: u32) {
  let at = min(lanescope_cursor, lanescope_room);
  lanescope_cursor += 1u;
  lanescope_log.words[lanescope_first + at] = select(word, lanescope_cursor, at == lanescope_room);
}

fn lanescope_begin_value(slot: u32) {
  lanescope_put((3u << 30u) | slot);
}

fn lanescope_begin_write(slot: u32, at: vec2<u32>, scalars: u32) {
  lanescope_begin_value(slot);
  lanescope_put(at.x);
  lanescope_put(at.y);
}

fn lanescope_mark(site: u32) -> bool {
  lanescope_put((2u << 30u) | site);
  return true;
}

fn lanescope_zeroed(slot: u32) {
  lanescope_begin_value(slot);
}

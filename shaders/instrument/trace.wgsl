// Each invocation of the traced workgroup logs into a region of its own. core/trace/format.ts has the records.
// The first word of a region is the length that its log needed, and the last takes whatever does not fit.

var<private> lanescope_region: u32;

fn lanescope_region_words() -> u32 {
  return arrayLength(&lanescope_log.words) / lanescope_INVOCATIONS;
}

fn lanescope_start(workgroup_index: u32, local_index: u32) {
  if workgroup_index == lanescope_WORKGROUP {
    lanescope_is_logging = lanescope_count_turn(lanescope_INVOCATIONS) == lanescope_TURN;
    lanescope_region = local_index * lanescope_region_words();
  }
}

// It has no branch, which could itself part the lanes.
fn lanescope_put(word: u32) {
  lanescope_cursor += 1u;
  lanescope_log.words[lanescope_region + min(lanescope_cursor, lanescope_region_words() - 1u)] = word;
}

fn lanescope_end_record() {
  lanescope_log.words[lanescope_region] = lanescope_cursor;
}

fn lanescope_begin_value(slot: u32) {
  lanescope_put((2u << 30u) | slot);
}

fn lanescope_begin_write(slot: u32, at: vec2<u32>, scalars: u32) {
  lanescope_begin_value(slot);
  lanescope_put(at.x);
  lanescope_put(at.y);
}

fn lanescope_mark(site: u32) -> bool {
  if lanescope_is_logging {
    lanescope_put((1u << 30u) | site);
    lanescope_end_record();
  }
  return true;
}

fn lanescope_zeroed(slot: u32) {
  if lanescope_is_logging {
    lanescope_begin_value(slot);
    lanescope_end_record();
  }
}

// How often an invocation has come to each of some places, by which a row of a log finds its step in a trace.

var<private> lanescope_visits: array<u32, lanescope_PLACES>;

fn lanescope_visit(place: u32) -> bool {
  lanescope_visits[place] += 1u;
  return true;
}

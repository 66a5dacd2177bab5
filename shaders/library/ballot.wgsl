// Counts of the invocations for which a condition holds, by ballots.
import super::element::T;
import super::operators::ADD;
import super::seat::Seat;
import super::workgroup::{fold_all_subgroups, fold_earlier_subgroups, to_index_order, to_rank_order};

enable subgroups;

// The votes of the lanes below `end`. Lane n is bit n % 32 of component n / 32.
fn votes_below(ballot: vec4u, end: u32) -> u32 {
  let bits = vec4u(clamp(vec4i(i32(end)) - vec4i(0, 32, 64, 96), vec4i(0), vec4i(32)));
  let mask = select((vec4u(1) << bits) - 1, vec4u(0xffffffff), bits == vec4u(32));
  return dot(countOneBits(ballot & mask), vec4u(1));
}

fn workgroup_count(vote: bool, seat: Seat) -> T {
  return fold_all_subgroups(ADD, T(votes_below(subgroupBallot(vote), seat.lanes)), seat);
}

fn workgroup_exclusive_count(vote: bool, seat: Seat) -> T {
  let ballot = subgroupBallot(bool(to_rank_order(T(vote), seat)));
  let earlier = fold_earlier_subgroups(ADD, T(votes_below(ballot, seat.lanes)), seat);
  return to_index_order(earlier + T(votes_below(ballot, seat.lane)), seat);
}

fn workgroup_inclusive_count(vote: bool, seat: Seat) -> T {
  return workgroup_exclusive_count(vote, seat) + T(vote);
}

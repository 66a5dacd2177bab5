// Reductions and scans over a workgroup, in the order of local_invocation_index, for any subgroup size
// and any lane mapping. They hold barriers: an invocation with nothing to add calls with identity(op).
import super::element::T;
import super::operators::{Operator, combine, identity};
import super::seat::{Seat, subgroup_count};
import super::subgroup::{subgroup_exclusive_scan, subgroup_inclusive_scan, subgroup_reduce};

enable subgroups;

override WORKGROUP_SIZE = 256u;

var<workgroup> slots: array<T, WORKGROUP_SIZE>;

fn workgroup_reduce(op: Operator, value: T, seat: Seat) -> T {
  return fold_all_subgroups(op, subgroup_reduce(op, value), seat);
}

fn workgroup_inclusive_scan(op: Operator, value: T, seat: Seat) -> T {
  let ranked = to_rank_order(value, seat);
  let earlier = fold_earlier_subgroups(op, subgroup_reduce(op, ranked), seat);
  return to_index_order(combine(op, earlier, subgroup_inclusive_scan(op, ranked, seat.lane)), seat);
}

fn workgroup_exclusive_scan(op: Operator, value: T, seat: Seat) -> T {
  let ranked = to_rank_order(value, seat);
  let earlier = fold_earlier_subgroups(op, subgroup_reduce(op, ranked), seat);
  return to_index_order(combine(op, earlier, subgroup_exclusive_scan(op, ranked, seat.lane)), seat);
}

// Gives the invocation of rank n the value of the one with index n.
fn to_rank_order(value: T, seat: Seat) -> T {
  workgroupBarrier();
  slots[seat.index] = value;
  workgroupBarrier();
  return slots[seat.rank];
}

fn to_index_order(value: T, seat: Seat) -> T {
  workgroupBarrier();
  slots[seat.rank] = value;
  workgroupBarrier();
  return slots[seat.index];
}

// `total` is that of the caller's own subgroup.
fn fold_all_subgroups(op: Operator, total: T, seat: Seat) -> T {
  publish(total, seat);
  return fold_slots(op, subgroup_count(), seat);
}

fn fold_earlier_subgroups(op: Operator, total: T, seat: Seat) -> T {
  publish(total, seat);
  return fold_slots(op, seat.subgroup, seat);
}

fn publish(total: T, seat: Seat) {
  workgroupBarrier();
  if seat.lane == 0 {
    slots[seat.subgroup] = total;
  }
  workgroupBarrier();
}

// There may be more subgroups than lanes. All lanes take the same trips, so they reach the reduction together.
fn fold_slots(op: Operator, count: u32, seat: Seat) -> T {
  var share = identity(op);
  for (var first = 0u; first < count; first += seat.lanes) {
    let slot = first + seat.lane;
    share = combine(op, share, select(identity(op), slots[min(slot, count - 1)], slot < count));
  }
  return subgroup_reduce(op, share);
}

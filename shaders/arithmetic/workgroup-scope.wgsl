// Reduces or scans each workgroup's items. The setup's `check` says which, and with what operator.
// Invocations that have no item still reach the barriers.
import package::library::ballot::{workgroup_count, workgroup_exclusive_count, workgroup_inclusive_count};
import package::library::element::T;
import package::library::seat::take_seat;
import package::library::workgroup::{
  WORKGROUP_SIZE, workgroup_exclusive_scan, workgroup_inclusive_scan, workgroup_reduce
};
import super::harness::{BALLOT, INCLUSIVE_SCAN, Invocation, REDUCE, check, load_item, store_result};

enable subgroups;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(me: Invocation) {
  let seat = take_seat(me.index, me.lane);
  let value = load_item(me);
  var result: T;

  if check.op == BALLOT {
    let is_odd = (bitcast<u32>(value) & 1) == 1;
    switch check.operation {
      case REDUCE { result = workgroup_count(is_odd, seat); }
      case INCLUSIVE_SCAN { result = workgroup_inclusive_count(is_odd, seat); }
      default { result = workgroup_exclusive_count(is_odd, seat); }
    }
  } else {
    switch check.operation {
      case REDUCE { result = workgroup_reduce(check.op, value, seat); }
      case INCLUSIVE_SCAN { result = workgroup_inclusive_scan(check.op, value, seat); }
      default { result = workgroup_exclusive_scan(check.op, value, seat); }
    }
  }

  store_result(me, result);
}

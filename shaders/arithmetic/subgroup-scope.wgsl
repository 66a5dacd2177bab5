// Reduces or scans each subgroup's inputs. The setup's `check` says which, and with what operator.
import package::library::subgroup::{subgroup_exclusive_scan, subgroup_inclusive_scan, subgroup_reduce};
import package::library::workgroup::WORKGROUP_SIZE;
import super::harness::{INCLUSIVE_SCAN, Invocation, REDUCE, check, load_item, store_result};

enable subgroups;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(me: Invocation) {
  let value = load_item(me);
  switch check.operation {
    case REDUCE { store_result(me, subgroup_reduce(check.op, value)); }
    case INCLUSIVE_SCAN { store_result(me, subgroup_inclusive_scan(check.op, value, me.lane)); }
    default { store_result(me, subgroup_exclusive_scan(check.op, value, me.lane)); }
  }
}

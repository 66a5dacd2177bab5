// Reductions and scans over a subgroup of any size, in the order of its lanes.
// The whole subgroup must call them together, with one operator. `lane` is its subgroup_invocation_id.
import super::element::{Bits, T};
import super::operators::{ADD, AND, MAX, MIN, MUL, OR, Operator, XOR, combine, identity};

enable subgroups;

fn subgroup_reduce(op: Operator, value: T) -> T {
  var total: T;
  switch op {
    case MUL { total = subgroupMul(value); }
    case MIN { total = subgroupMin(value); }
    case MAX { total = subgroupMax(value); }
    case AND { total = bitcast<T>(subgroupAnd(bitcast<Bits>(value))); }
    case OR { total = bitcast<T>(subgroupOr(bitcast<Bits>(value))); }
    case XOR { total = bitcast<T>(subgroupXor(bitcast<Bits>(value))); }
    default { total = subgroupAdd(value); }
  }
  return total;
}

fn subgroup_inclusive_scan(op: Operator, value: T, lane: u32) -> T {
  var scanned: T;
  switch op {
    case ADD { scanned = subgroupInclusiveAdd(value); }
    case MUL { scanned = subgroupInclusiveMul(value); }
    default { scanned = scan_by_shuffles(op, value, lane); }
  }
  return scanned;
}

fn subgroup_exclusive_scan(op: Operator, value: T, lane: u32) -> T {
  var scanned: T;
  switch op {
    case ADD { scanned = subgroupExclusiveAdd(value); }
    case MUL { scanned = subgroupExclusiveMul(value); }
    default { scanned = select(subgroupShuffleUp(scan_by_shuffles(op, value, lane), 1u), identity(op), lane == 0); }
  }
  return scanned;
}

// Every lane shuffles at each distance, and one that has nobody so far below it discards what it got.
// The count of lanes is the same for all of them, which the uniformity analysis may not see.
@diagnostic(off, subgroup_uniformity)
fn scan_by_shuffles(op: Operator, value: T, lane: u32) -> T {
  let lanes = subgroupAdd(1u);
  var scanned = value;
  for (var distance = 1u; distance < lanes; distance *= 2) {
    let below = subgroupShuffleUp(scanned, distance);
    scanned = select(scanned, combine(op, below, scanned), lane >= distance);
  }
  return scanned;
}

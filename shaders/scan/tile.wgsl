// A tile is what one workgroup scans. Each subgroup takes a run of it, as eight rows with a vec4 for each lane.
import package::library::operators::ADD;
import package::library::seat::{Seat, subgroup_count};
import package::library::workgroup::{WORKGROUP_SIZE, fold_slots, publish};
import super::rows::{Rows, SHARE, load_rows, store_rows};

enable subgroups;

// In vec4s.
override TILE = WORKGROUP_SIZE * SHARE;

// One invocation's values, each replaced by the sum of those before it in the tile.
struct Scanned {
  upper: Rows,
  lower: Rows,
  // Still to be added to them all: the sum of the earlier subgroups.
  earlier: u32,
  tile_sum: u32,
}

fn scan_tile(tile: u32, seat: Seat) -> Scanned {
  let first = first_of(tile, seat);
  var upper = load_rows(first, seat.lanes);
  var lower = load_rows(first + 4 * seat.lanes, seat.lanes);
  let halfway = scan_rows(&upper, 0);
  publish(scan_rows(&lower, halfway), seat);
  return Scanned(upper, lower, fold_slots(ADD, seat.subgroup, seat), fold_slots(ADD, subgroup_count(), seat));
}

// `prefix` is the sum of the earlier tiles.
fn store_tile(tile: u32, seat: Seat, scanned: Scanned, prefix: u32) {
  let first = first_of(tile, seat);
  store_rows(first, seat.lanes, raised(scanned.upper, prefix + scanned.earlier));
  store_rows(first + 4 * seat.lanes, seat.lanes, raised(scanned.lower, prefix + scanned.earlier));
}

fn first_of(tile: u32, seat: Seat) -> u32 {
  return tile * TILE + (seat.rank - seat.lane) * SHARE + seat.lane;
}

// Scans four rows at once, one in each component. Gives `start` plus all that the subgroup holds in them.
fn scan_rows(rows: ptr<function, Rows>, start: u32) -> u32 {
  let sums = sums_of(*rows);
  let row_sums = subgroupAdd(sums);
  let before = start + exclusive_sum(row_sums) + subgroupExclusiveAdd(sums);
  (*rows).a = before.x + exclusive_sum((*rows).a);
  (*rows).b = before.y + exclusive_sum((*rows).b);
  (*rows).c = before.z + exclusive_sum((*rows).c);
  (*rows).d = before.w + exclusive_sum((*rows).d);
  return start + sum_of(row_sums);
}

fn raised(rows: Rows, by: u32) -> Rows {
  return Rows(rows.a + by, rows.b + by, rows.c + by, rows.d + by);
}

fn sums_of(rows: Rows) -> vec4u {
  return vec4u(sum_of(rows.a), sum_of(rows.b), sum_of(rows.c), sum_of(rows.d));
}

fn sum_of(v: vec4u) -> u32 {
  return v.x + v.y + v.z + v.w;
}

fn exclusive_sum(v: vec4u) -> vec4u {
  return vec4u(0, v.x, v.x + v.y, v.x + v.y + v.z);
}

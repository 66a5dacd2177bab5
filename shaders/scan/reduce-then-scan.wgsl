// An exclusive sum in three passes: the sum of each tile, a scan of those sums, and a scan of each tile.
// It reads the input twice, so it cannot pass two thirds of the speed of a copy.
import package::library::operators::ADD;
import package::library::seat::take_seat;
import package::library::workgroup::{WORKGROUP_SIZE, workgroup_exclusive_scan, workgroup_reduce};
import super::rows::load_rows;
import super::tile::{TILE, scan_tile, store_tile, sum_of, sums_of};

enable subgroups;

// Each of the first two passes writes one of these, and the pass after it reads that.
@group(0) @binding(3) var<storage, read_write> written: array<u32>;
@group(0) @binding(4) var<storage> previous: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn sum_tiles(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_invocation_id) lane: u32,
) {
  let seat = take_seat(index, lane);
  let first = workgroup.x * TILE + index;
  let sums = sums_of(load_rows(first, WORKGROUP_SIZE)) + sums_of(load_rows(first + TILE / 2, WORKGROUP_SIZE));
  let tile_sum = workgroup_reduce(ADD, sum_of(sums), seat);
  if index == 0 {
    written[workgroup.x] = tile_sum;
  }
}

// One workgroup, in which each invocation takes a run of the sums.
@compute @workgroup_size(WORKGROUP_SIZE)
fn scan_sums(@builtin(local_invocation_index) index: u32, @builtin(subgroup_invocation_id) lane: u32) {
  let seat = take_seat(index, lane);
  let tiles = arrayLength(&previous);
  let run = (tiles + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE;
  let end = min((index + 1) * run, tiles);

  var run_sum = 0u;
  for (var tile = index * run; tile < end; tile++) {
    run_sum += previous[tile];
  }
  var prefix = workgroup_exclusive_scan(ADD, run_sum, seat);
  for (var tile = index * run; tile < end; tile++) {
    written[tile] = prefix;
    prefix += previous[tile];
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn scan_tiles(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_invocation_id) lane: u32,
) {
  let seat = take_seat(index, lane);
  store_tile(workgroup.x, seat, scan_tile(workgroup.x, seat), previous[workgroup.x]);
}

// An exclusive sum that reads and writes each value once. A tile posts its own sum, then looks back over
// those of earlier tiles until it meets a running sum. WGSL does not promise that an earlier workgroup
// makes progress, or has even started, so a tile that stays silent has its sum worked out for it.
import package::library::seat::{Seat, take_seat};
import package::library::workgroup::WORKGROUP_SIZE;
import super::rows::load;
import super::status::{NOTHING, OWN_SUM, RUNNING_SUM, post, status_of};
import super::tile::{TILE, scan_tile, store_tile, sum_of};

enable subgroups;

// How often a silent tile is asked before its sum is recomputed.
override PATIENCE = 64u;
// For tests: one tile in so many never posts anything.
override STALL_EVERY = 0u;

// How many sums had to be recomputed.
@group(0) @binding(4) var<storage, read_write> recomputed: atomic<u32>;

var<workgroup> tile_prefix: u32;

@compute @workgroup_size(WORKGROUP_SIZE)
fn scan(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_invocation_id) lane: u32,
) {
  let tile = workgroup.x;
  let seat = take_seat(index, lane);
  let scanned = scan_tile(tile, seat);

  let posts = seat.rank == 0 && (STALL_EVERY == 0 || tile % max(STALL_EVERY, 1) != 0);
  if seat.subgroup == 0 {
    if posts {
      post(tile, OWN_SUM, scanned.tile_sum);
    }
    let prefix = look_back(tile, seat);
    if posts {
      post(tile, RUNNING_SUM, prefix + scanned.tile_sum);
    }
    if lane == 0 {
      tile_prefix = prefix;
    }
  }
  workgroupBarrier();
  store_tile(tile, seat, scanned, tile_prefix);
}

// The sum of all tiles before `tile`. One subgroup calls it, and each lane asks one tile, the nearest first.
@diagnostic(off, subgroup_uniformity)
fn look_back(tile: u32, seat: Seat) -> u32 {
  var prefix = 0u;
  var remaining = tile;
  var silences = 0u;
  while remaining > 0 {
    let asking = min(seat.lanes, remaining);
    let status = status_of(remaining - 1 - min(seat.lane, asking - 1));
    let first_silent = subgroupMin(select(asking, seat.lane, status.flag == NOTHING));
    let first_running = subgroupMin(select(asking, seat.lane, status.flag == RUNNING_SUM));
    let answered = min(first_silent, first_running + 1);
    prefix += subgroupAdd(select(0, status.value, seat.lane < answered));
    remaining = select(remaining - answered, 0, first_running < first_silent);

    silences = select(0, silences + 1, answered == 0);
    if silences > PATIENCE {
      remaining--;
      prefix += recompute(remaining, seat);
      silences = 0;
    }
  }
  return prefix;
}

@diagnostic(off, subgroup_uniformity)
fn recompute(tile: u32, seat: Seat) -> u32 {
  var share = 0u;
  for (var first = 0u; first < TILE; first += seat.lanes) {
    let at = first + seat.lane;
    share += select(0, sum_of(load(tile * TILE + at)), at < TILE);
  }
  let tile_sum = subgroupAdd(share);
  if seat.lane == 0 {
    post(tile, OWN_SUM, tile_sum);
    atomicAdd(&recomputed, 1);
  }
  return tile_sum;
}

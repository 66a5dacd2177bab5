// A stable sort in passes: each workgroup sorts a block, and each merge doubles the length of the sorted runs.
struct Item {
  key: u32,
  payload: u32,
}

const BLOCK = 64u;
override RUN = BLOCK;

@group(0) @binding(0) var<storage> source: array<Item>;
@group(0) @binding(1) var<storage, read_write> destination: array<Item>;

var<workgroup> keys: array<u32, BLOCK>;

// An item's place in its block is the number of items that go before it.
@compute @workgroup_size(BLOCK)
fn sort_blocks(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) local: u32) {
  let start = block.x * BLOCK;
  let count = min(BLOCK, arrayLength(&source) - start);
  if local < count { keys[local] = source[start + local].key; }
  workgroupBarrier();
  if local >= count { return; }

  var rank = 0u;
  for (var other = 0u; other < count; other++) {
    rank += u32(keys[other] < keys[local] || (keys[other] == keys[local] && other < local));
  }
  destination[start + rank] = source[start + local];
}

// An item moves up by the number of items in the neighbouring run that go before it.
@compute @workgroup_size(BLOCK)
fn merge(@builtin(global_invocation_id) id: vec3u) {
  let total = arrayLength(&source);
  if id.x >= total { return; }
  let item = source[id.x];
  let run = id.x / RUN;
  let wins_ties = run % 2 == 0;

  let first = min((run ^ 1) * RUN, total);
  var low = first;
  var high = min(first + RUN, total);
  while low < high {
    let middle = (low + high) / 2;
    let key = source[middle].key;
    if key < item.key || (key == item.key && !wins_ties) { low = middle + 1; } else { high = middle; }
  }
  destination[(run & ~1u) * RUN + id.x % RUN + low - first] = item;
}

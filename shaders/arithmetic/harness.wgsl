// What both scopes share. All that a sweep varies is data, so one pipeline serves a workgroup size.
import package::library::element::T;
import package::library::operators::{Operator, identity};
import package::library::workgroup::WORKGROUP_SIZE;

enable subgroups;

const REDUCE = 0u;
const INCLUSIVE_SCAN = 1u;
// After the library's operators: counts the inputs whose low bit is set.
const BALLOT = 7u;

struct Check {
  // REDUCE, INCLUSIVE_SCAN, or 2 for an exclusive scan.
  operation: u32,
  op: Operator,
  // Items a workgroup, one an invocation.
  items: u32,
}

struct Invocation {
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) index: u32,
  @builtin(subgroup_invocation_id) lane: u32,
  @builtin(subgroup_size) subgroup_size: u32,
}

@group(0) @binding(0) var<uniform> check: Check;
@group(0) @binding(1) var<storage> input: array<T>;
@group(0) @binding(2) var<storage, read_write> out: array<T>;
// WGSL promises neither a subgroup size nor a lane mapping, so the oracle works from what is recorded here.
@group(0) @binding(3) var<storage, read_write> witnesses: array<u32>;

// A long dispatch is folded into rows.
fn workgroup_of(me: Invocation) -> u32 {
  return me.workgroup.x + me.workgroups.x * me.workgroup.y;
}

fn has_item(me: Invocation) -> bool {
  return me.index < check.items && workgroup_of(me) < arrayLength(&input) / check.items;
}

fn load_item(me: Invocation) -> T {
  let item = min(workgroup_of(me) * check.items + me.index, arrayLength(&input) - 1);
  return select(identity(check.op), input[item], has_item(me));
}

fn store_result(me: Invocation, result: T) {
  let leader = subgroupMin(me.index);
  let invocation = workgroup_of(me) * WORKGROUP_SIZE + me.index;
  if invocation < arrayLength(&witnesses) {
    witnesses[invocation] = me.lane | (me.subgroup_size << 8) | (leader << 16);
  }
  if has_item(me) {
    out[workgroup_of(me) * check.items + me.index] = result;
  }
}

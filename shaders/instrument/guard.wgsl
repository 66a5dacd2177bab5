// The loop guard's helpers. core/instrument/guard.ts puts the calls in.

// Trips taken by this invocation in all loops that share its budget.
var<private> lanescope_spent: u32;
var<workgroup> lanescope_stopped_here: u32;

fn lanescope_stop(loop_index: u32, trips: u32) {
  atomicStore(&lanescope_probe.stopped, 1u);
  if trips > 0u {
    atomicMax(&lanescope_probe.loops[loop_index].trips, trips);
    atomicMax(&lanescope_probe.loops[loop_index].inverted_invocation, ~lanescope_invocation);
  }
}

// Once one invocation has run away, later workgroups return at once. Otherwise each would spend its whole budget.
fn lanescope_stopped() -> bool {
  return atomicLoad(&lanescope_probe.stopped) != 0u;
}

// The same, with one answer for the whole workgroup, so that barriers after it still compile.
fn lanescope_stopped_uniformly(local_index: u32) -> bool {
  if local_index == 0u {
    lanescope_stopped_here = atomicLoad(&lanescope_probe.stopped);
  }
  return workgroupUniformLoad(&lanescope_stopped_here) != 0u;
}

// Counts samples from 0 to 1 into bins. With PRIVATE_BINS, each workgroup first counts in its own memory.
#define BINS 8u

@group(0) @binding(0) var<storage> samples: array<f32>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>, BINS>;

#ifdef PRIVATE_BINS
var<workgroup> own_counts: array<atomic<u32>, BINS>;
#endif

@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  if id.x < arrayLength(&samples) {
    let bin = min(u32(samples[id.x] * f32(BINS)), BINS - 1);
#ifdef PRIVATE_BINS
    atomicAdd(&own_counts[bin], 1);
#else
    atomicAdd(&counts[bin], 1);
#endif
  }
#ifdef PRIVATE_BINS
  workgroupBarrier();
  if local < BINS {
    atomicAdd(&counts[local], atomicLoad(&own_counts[local]));
  }
#endif
}

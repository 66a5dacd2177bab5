// Four steps a trip, with lanes that part on each.
override TRIPS: u32;

@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) index: u32) {
  var total = 0u;
  for (var trip = 0u; trip < TRIPS; trip++) {
    if (index + trip) % 3 == 0 {
      total += trip;
    } else {
      total ^= index;
    }
  }
  out[index] = total;
}

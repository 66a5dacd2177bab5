override DROP = 0u;
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<f32, 1>;
var<workgroup> parts: array<f32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) me: u32) {
  var part = 0.0;
  for (var i = me; i < arrayLength(&a); i += 256u) { part += a[i]; }
  parts[me] = part;
  workgroupBarrier();
  if me == 0u {
    var total = 0.0;
    for (var k = 0u; k < 256u - DROP; k++) { total += parts[k]; }
    out[0] = total;
  }
}

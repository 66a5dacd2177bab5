@group(0) @binding(0) var<storage, read_write> values: array<f32>;

@compute @workgroup_size(1)
fn main() {
  let a = values[0];
  let b = values[1];
  values[2] = select(1.0, select(2.0, 3.0, a < b), a > 0);
}

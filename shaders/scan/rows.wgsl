// Moves four vec4s at a time. Neighbouring invocations take neighbouring vec4s, so that memory is read in
// whole lines. It is all written out flat: on NVIDIA, a loop over a local array runs at less than half the speed.

// vec4s an invocation: two Rows.
const SHARE = 8u;

struct Rows {
  a: vec4u,
  b: vec4u,
  c: vec4u,
  d: vec4u,
}

// In u32s. The last vec4 may be partly past it.
@group(0) @binding(0) var<uniform> input_length: u32;
@group(0) @binding(1) var<storage> input: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> out: array<vec4u>;

// Past the end, any value will do: it reaches only the results after it, which are never stored.
fn load(at: u32) -> vec4u {
  return input[min(at, arrayLength(&input) - 1)];
}

fn store(at: u32, value: vec4u) {
  if at < input_length / 4 {
    out[at] = value;
  } else if at == input_length / 4 && input_length % 4 > 0 {
    out[at] = select(out[at], value, vec4u(0, 1, 2, 3) < vec4u(input_length % 4));
  }
}

fn load_rows(first: u32, stride: u32) -> Rows {
  return Rows(load(first), load(first + stride), load(first + 2 * stride), load(first + 3 * stride));
}

fn store_rows(first: u32, stride: u32, rows: Rows) {
  store(first, rows.a);
  store(first + stride, rows.b);
  store(first + 2 * stride, rows.c);
  store(first + 3 * stride, rows.d);
}

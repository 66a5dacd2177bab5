// Functions that several scenarios call.
import super::harness::S;

fn leaf(m: u32) -> vec4u {
  return vec4u(S(m / 2), 0, 0, 0);
}

fn nested(n: u32) -> vec4u {
  var result = leaf(n / 3);
  result.w = S(n);
  return result;
}

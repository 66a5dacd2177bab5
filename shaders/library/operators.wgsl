// WGSL has no generics, so an operator is a number. Pass a constant, and the compiler drops the switches.
import super::element::{Bits, LEAST, MOST, T};

alias Operator = u32;

const ADD = 0u;
const MUL = 1u;
const MIN = 2u;
const MAX = 3u;
const AND = 4u;
const OR = 5u;
const XOR = 6u;

fn identity(op: Operator) -> T {
  // As a constant, these bits would be a NaN for f32, which does not compile.
  let ones = ~Bits();
  switch op {
    case MUL { return T(1); }
    case MIN { return MOST; }
    case MAX { return LEAST; }
    case AND { return bitcast<T>(ones); }
    default { return T(0); }
  }
}

fn combine(op: Operator, a: T, b: T) -> T {
  switch op {
    case MUL { return a * b; }
    case MIN { return min(a, b); }
    case MAX { return max(a, b); }
    case AND { return bitcast<T>(bitcast<Bits>(a) & bitcast<Bits>(b)); }
    case OR { return bitcast<T>(bitcast<Bits>(a) | bitcast<Bits>(b)); }
    case XOR { return bitcast<T>(bitcast<Bits>(a) ^ bitcast<Bits>(b)); }
    default { return a + b; }
  }
}

// The type that the library works on. To change it, replace this file.
alias T = f32;
// What and, or and xor take its bits for. They are of no use on floats, and only have to compile.
alias Bits = u32;

// WGSL has no infinities to count on.
const LEAST = -0x1.fffffep127f;
const MOST = 0x1.fffffep127f;

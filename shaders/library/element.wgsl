// The type that the library works on. To change it, replace this file.
alias T = u32;
// What and, or and xor take its bits for.
alias Bits = u32;

const LEAST = 0u;
const MOST = 0xffffffffu;

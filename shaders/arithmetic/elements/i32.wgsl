// The type that the library works on. To change it, replace this file.
alias T = i32;
// What and, or and xor take its bits for.
alias Bits = i32;

const LEAST = i32(-0x80000000);
const MOST = 0x7fffffffi;

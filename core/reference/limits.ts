const MiB = 2 ** 20;

/** Past these the reference refuses a kernel at once. */
export const REFERENCE_LIMITS = {
  invocationsPerWorkgroup: 1024,
  /** Statements, expressions and calls inside one another. */
  nesting: 400,
  instructions: 500_000,
  /** The workgroup, private and function variables of one workgroup. */
  variableBytes: 512 * MiB,
  /** Writable buffers under the checks, which keep up to 18 bytes of history for each byte. */
  checkedBytes: 128 * MiB,
} as const;

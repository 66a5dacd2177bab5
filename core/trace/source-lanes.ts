/** The lane that `lane` reads, given the builtin's second argument. There may be no such lane. */
export type SourceLane = (lane: number, argument: number) => number;

/** The reference moves values by these rules, and a trace draws its arrows by them. */
export const SOURCE_LANES = {
  subgroupBroadcast: (_, id) => id,
  subgroupShuffle: (_, id) => id,
  subgroupShuffleUp: (lane, delta) => lane - delta,
  subgroupShuffleDown: (lane, delta) => lane + delta,
  subgroupShuffleXor: (lane, mask) => lane ^ mask,
  quadBroadcast: (lane, member) => (lane & ~3) + member,
  quadSwapX: (lane) => lane ^ 1,
  quadSwapY: (lane) => lane ^ 2,
  quadSwapDiagonal: (lane) => lane ^ 3,
} satisfies Record<string, SourceLane>;

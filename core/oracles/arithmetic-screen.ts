// A quick look that clears nearly every case of a sweep, which has billions of outputs in all.
// It never condemns one: whatever it does not clear goes to the arithmetic oracle, which has the last word.
import { laneWord } from '../trace/lane-map';
import type { ScalarKind } from '../wgsl/layout';
import type { ArithmeticExpectation } from './arithmetic';
import { isLegalSubgroupSize } from './lanes';
import { monoidOf } from './operators';

/** The buffers of an arithmetic run, each as signed words, which JavaScript engines keep in registers. */
export interface ScreenedRun {
  kind: ScalarKind;
  workgroupSize: number;
  workgroups: number;
  input: Int32Array;
  before: Int32Array;
  after: Int32Array;
  lanes: Int32Array;
}

/** True only if the oracle would find every value to match. Floats and unusual lanes are left to it. */
export function isPlainlyRight(expectation: ArithmeticExpectation, run: ScreenedRun): boolean {
  const { kind, workgroupSize, input, before, after, lanes } = run;
  const { scope, operation, operator, items = workgroupSize } = expectation;
  const used = items * Math.min(run.workgroups, Math.floor(input.length / items));
  const subgroupSize = (lanes[0] >>> 8) & 0xff;
  const isWhole = items === workgroupSize && items % subgroupSize === 0 && lanes.length >= used;
  if (kind !== 'u32' && kind !== 'i32') return false;
  if (items > workgroupSize || used > after.length || (scope === 'subgroup' && !isWhole)) return false;
  if (!isLegalSubgroupSize(subgroupSize) || !areLinear(lanes, workgroupSize, subgroupSize)) return false;
  for (let index = used; index < after.length; index++) if (after[index] !== before[index]) return false;

  const group = scope === 'subgroup' ? subgroupSize : items;
  const identity = monoidOf(operator === 'ballot' ? 'add' : operator, kind)?.identity ?? 0;
  const fold = { operator, identity: identity | 0, bias: kind === 'u32' ? 1 << 31 : 0 };
  const differenceIn = DIFFERENCES[operation];
  for (let start = 0; start < used; start += group)
    if (differenceIn(fold, input, after, start, start + group) !== 0) return false;
  return true;
}

function areLinear(lanes: Int32Array, workgroupSize: number, subgroupSize: number): boolean {
  for (let at = 0, local = 0; at < lanes.length; at++, local = local + 1 < workgroupSize ? local + 1 : 0) {
    const lane = local & (subgroupSize - 1);
    if (lanes[at] !== laneWord(lane, subgroupSize, local - lane)) return false;
  }
  return lanes.length >= workgroupSize;
}

interface Fold {
  operator: ArithmeticExpectation['operator'];
  identity: number;
  /** Flips the sign bit, so that a signed comparison orders unsigned words. */
  bias: number;
}

/** One function with a switch is inlined into the loops, where a closure for each operator would be called. */
function combine(operator: Fold['operator'], bias: number, total: number, value: number): number {
  switch (operator) {
    case 'add':
      return (total + value) | 0;
    case 'mul':
      return Math.imul(total, value);
    case 'min':
      return Math.min(total ^ bias, value ^ bias) ^ bias;
    case 'max':
      return Math.max(total ^ bias, value ^ bias) ^ bias;
    case 'and':
      return total & value;
    case 'or':
      return total | value;
    case 'xor':
      return total ^ value;
    case 'ballot':
      return (total + (value & 1)) | 0;
  }
}

/** The bits in which any output of one group differs from its expected value. */
type Difference = (fold: Fold, input: Int32Array, after: Int32Array, start: number, end: number) => number;

const DIFFERENCES: Record<ArithmeticExpectation['operation'], Difference> = {
  reduce({ operator, bias, identity }, input, after, start, end) {
    const first = after[start];
    let total = identity | 0;
    let difference = 0;
    for (let at = start; at < end; at++) {
      total = combine(operator, bias, total, input[at]) | 0;
      difference |= after[at] ^ first;
    }
    return difference | (first ^ total);
  },
  'inclusive-scan'({ operator, bias, identity }, input, after, start, end) {
    let difference = 0;
    for (let at = start, total = identity | 0; at < end; at++) {
      total = combine(operator, bias, total, input[at]) | 0;
      difference |= after[at] ^ total;
    }
    return difference;
  },
  'exclusive-scan'({ operator, bias, identity }, input, after, start, end) {
    let difference = 0;
    for (let at = start, total = identity | 0; at < end; at++) {
      difference |= after[at] ^ total;
      total = combine(operator, bias, total, input[at]) | 0;
    }
    return difference;
  },
};

// A quick look that clears nearly every case of a sweep, which has billions of outputs in all.
// It never condemns one: whatever it does not clear goes to the arithmetic oracle, which has the last word.
import { laneWord } from '../trace/lane-map';
import type { ScalarKind } from '../wgsl/layout';
import { ARITHMETIC_OPERATORS, type ArithmeticExpectation } from './arithmetic';
import { isLegalSubgroupSize } from './lanes';
import { monoidOf } from './operators';

const [ADD, MUL, MIN, MAX, AND, OR, XOR] = ARITHMETIC_OPERATORS.keys();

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

  const fold: Fold = {
    code: ARITHMETIC_OPERATORS.indexOf(operator),
    identity: (monoidOf(operator === 'ballot' ? 'add' : operator, kind)?.identity ?? 0) | 0,
    bias: kind === 'u32' ? 1 << 31 : 0,
  };
  const group = scope === 'subgroup' ? subgroupSize : items;
  const matches = GROUP_MATCHERS[operation];
  for (let start = 0; start < used; start += group)
    if (!matches(fold, input, after, start, start + group)) return false;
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
  code: number;
  identity: number;
  /** Flips the sign bit, so that signed comparison orders unsigned words. */
  bias: number;
}

/** One function with a switch is inlined, where a closure for each operator would be called. */
function combine(code: number, bias: number, total: number, value: number): number {
  switch (code) {
    case ADD:
      return (total + value) | 0;
    case MUL:
      return Math.imul(total, value);
    case MIN:
      return (value ^ bias) < (total ^ bias) ? value : total;
    case MAX:
      return (value ^ bias) > (total ^ bias) ? value : total;
    case AND:
      return total & value;
    case OR:
      return total | value;
    case XOR:
      return total ^ value;
    default:
      return (total + (value & 1)) | 0;
  }
}

type GroupMatcher = (fold: Fold, input: Int32Array, after: Int32Array, start: number, end: number) => boolean;

const GROUP_MATCHERS: Record<ArithmeticExpectation['operation'], GroupMatcher> = {
  reduce({ code, bias, identity }, input, after, start, end) {
    let [total, difference] = [identity, 0];
    for (let at = start; at < end; at++) {
      total = combine(code, bias, total, input[at]);
      difference |= after[at] ^ after[start];
    }
    return difference === 0 && after[start] === total;
  },
  'inclusive-scan'({ code, bias, identity }, input, after, start, end) {
    for (let at = start, total = identity; at < end; at++) {
      total = combine(code, bias, total, input[at]);
      if (after[at] !== total) return false;
    }
    return true;
  },
  'exclusive-scan'({ code, bias, identity }, input, after, start, end) {
    for (let at = start, total = identity; at < end; at++) {
      if (after[at] !== total) return false;
      total = combine(code, bias, total, input[at]);
    }
    return true;
  },
};

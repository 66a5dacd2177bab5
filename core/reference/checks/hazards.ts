// Faults of a single operation: an index out of bounds, an overflow, a zero divisor, a NaN and the like.
import { formatValue } from '../../data/format';
import { isFloat } from '../../data/scalars';
import type { ScalarKind } from '../../wgsl/layout';
import type { Observer } from '../observer';
import type { Hazard, HazardKind, Instruction, InstructionOf, Operand, Site } from '../ir';
import { meaningOf, WRAP } from '../runtime/numbers';
import type { Workgroup } from '../runtime/workgroup';
import { insertAfterEach } from '../walk';
import { type Details, type Finding, findingOf, type Findings, linkTo } from './findings';

interface Occurrence {
  /** The expression, quoted. */
  text: string;
  who: string;
  /** The result and then the operands. */
  values: string[];
  kinds: Operand['kind'][];
}

const DESCRIPTIONS: Record<HazardKind, (occurrence: Occurrence) => Details> = {
  'out-of-bounds': ({ text, who, values: [, index, length] }) => ({
    message: `${text} has the index ${index} and the length ${length} in ${who}. A GPU may skip the access, or use any other element.`,
    repair:
      'Test the index against the length first. A dispatch that is rounded up has invocations past the end.',
  }),
  'signed-overflow': ({ text, who, values: [result, ...operands] }) => ({
    message: `${text} overflows i32 in ${who}: from ${operands.join(' and ')} it wraps to ${result}.`,
    repair: 'Keep the values in range, or use u32 if wrapping is meant.',
  }),
  'divide-by-zero': ({ text, who, values: [result, dividend] }) => ({
    message: `${text} divides ${dividend} by zero in ${who}, for which WGSL gives ${result}.`,
    repair: 'Test the divisor first.',
  }),
  'non-finite': ({ text, who, values: [result, ...operands] }) => ({
    message: `${text} makes ${result} from ${operands.join(' and ')} in ${who}. A GPU may give any value instead.`,
    repair: 'Keep the operands inside the range of the operation, with a test, max or clamp.',
  }),
  'oversized-shift': ({ text, who, values: [result, value, count] }) => ({
    message: `${text} shifts ${value} by ${count} in ${who}. WGSL takes the count modulo 32, so it shifts by ${Number(count) % 32} and gives ${result}.`,
    repair:
      'Test for a count of 32 or more first: a mask of more than 32 bits takes several words. If the count is meant to wrap, write % 32u.',
  }),
  'conversion-out-of-range': ({ text, who, values: [result, value], kinds: [kind] }) => ({
    message: `${text} converts ${value} in ${who}, which does not fit in ${kind}. ${value === 'NaN' ? 'A GPU may give any value' : `WGSL gives the nearest value that does, ${result}`}.`,
    repair:
      kind === 'u32' && value.startsWith('-')
        ? 'Convert to i32 to keep the sign. If 0 is meant, take max with 0 first.'
        : 'Test or clamp the float before converting it.',
  }),
};

function describeDefinition(
  { text, who, values: [result, ...operands] }: Occurrence,
  { formula, repair }: NonNullable<Hazard['definition']>,
): Details {
  return {
    message: `${text} is given ${operands.join(' and ')} in ${who}. WGSL defines it as ${formula}, which is not finite there, so a GPU may give NaN or any other value instead of ${result}.`,
    repair,
  };
}

/** Only a finite number gives zero when taken from itself. */
const NON_FINITE: Hazard = {
  kind: 'non-finite',
  when: (result, ...operands) =>
    [`${result} - ${result} !== 0`, ...operands.map((operand) => `${operand} - ${operand} === 0`)].join(
      ' && ',
    ),
};

/** Any float operation that rounds can also overflow. */
export function hazardsOf({
  operation: { hazards = [], accuracy },
  target,
}: InstructionOf<'compute'>): Hazard[] {
  return accuracy && isFloat(target.kind) ? [NON_FINITE, ...hazards] : hazards;
}

type Report = (localIndex: number, result: number, ...operands: number[]) => void;
type ReporterOf = (hazard: Omit<Hazard, 'when'>, site: Site, resultAndOperands: Operand[]) => Report;

export function hazardCheck(findings: Findings): Observer {
  return {
    attach(unit, workgroup): void {
      const reporterOf = reportersFor(findings, workgroup);
      insertAfterEach(unit, (instruction) => {
        if (instruction.op === 'compute') return watchOperation(instruction, reporterOf);
        if (instruction.op === 'atomic') return watchAtomic(instruction, reporterOf);
        if (instruction.op === 'collective') watchFold(instruction, reporterOf);
        return [];
      });
    },
  };
}

function reportersFor(findings: Findings, workgroup: Workgroup): ReporterOf {
  return ({ kind, definition }, site, operands) =>
    findings.reporter((lane: number, ...numbers: number[]) => {
      const values = numbers.map((value, index) => formatValue(value, operands[index].kind as ScalarKind));
      const kinds = operands.map((operand) => operand.kind);
      const occurrence = { text: `\`${site.text}\``, who: workgroup.describe(lane), values, kinds };
      const details = definition
        ? describeDefinition(occurrence, definition)
        : DESCRIPTIONS[kind](occurrence);
      return {
        ...findingOf(kind as Finding['kind'], site, {
          severity: kind === 'out-of-bounds' ? 'error' : 'warning',
          ...details,
        }),
        invocation: linkTo(workgroup, lane),
      };
    });
}

function watchOperation(it: InstructionOf<'compute'>, reporterOf: ReporterOf): Instruction[] {
  const operands = [it.target, ...it.operands];
  return hazardsOf(it).map((hazard) => ({
    op: 'hook',
    call: reporterOf(hazard, it.site, operands),
    operands,
    when: hazard.when,
  }));
}

function watchAtomic(it: InstructionOf<'atomic'>, reporterOf: ReporterOf): Instruction[] {
  const {
    operation: { family, update },
    target,
    site,
  } = it;
  if (!update || family !== 'sum' || target.kind !== 'i32') return [];
  const operands = [target, ...it.operands];
  const report = reporterOf({ kind: 'signed-overflow' }, site, [target, ...operands]);
  const exact = meaningOf({ code: update });
  const when = (old: string, value: string): string =>
    `${update(old, value)} !== ((${update(old, value)}) | 0)`;
  return [
    {
      op: 'hook',
      call: (lane, old, value) => report(lane, exact(old, value) | 0, old, value),
      operands,
      when,
    },
  ];
}

/** The steps of a sum or a product are not instructions, so it is their function that watches. */
function watchFold(it: InstructionOf<'collective'>, reporterOf: ReporterOf): void {
  const { collective, target, site } = it;
  if (collective.form === 'move' || target.kind === 'u32') return;
  if (collective.family !== 'sum' && collective.family !== 'product') return;
  const isSigned = target.kind === 'i32';
  const report = reporterOf({ kind: isSigned ? 'signed-overflow' : 'non-finite' }, site, [
    target,
    target,
    target,
  ]);
  const combine = (a: number, b: number, lane: number): number => {
    const result = WRAP[target.kind](collective.combine(a, b, lane));
    const exact = collective.family === 'sum' ? a + b : a * b;
    if (isSigned ? result !== exact : Number.isFinite(exact) && !Number.isFinite(result))
      report(lane, result, a, b);
    return result;
  };
  it.collective = { ...collective, combine };
}

// Faults of a single operation: an index out of bounds, an overflow, a zero divisor, a NaN or an infinity.
import { formatValue } from '../../data/format';
import { isFloat } from '../../data/scalars';
import type { ScalarKind } from '../../wgsl/layout';
import type { Instrument } from '../instrument';
import type { HazardKind, InstructionOf, Operation } from '../ir';
import { insertAfterEach } from '../walk';
import { type Details, findingOf, type Findings, linkTo } from './findings';

interface Occurrence {
  /** The expression, quoted. */
  text: string;
  who: string;
  /** The result and then the operands. */
  values: string[];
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
};

/** Only a finite number gives zero when taken from itself. */
const NON_FINITE: Operation['hazard'] = {
  kind: 'non-finite',
  when: (result, ...operands) =>
    [`${result} - ${result} !== 0`, ...operands.map((operand) => `${operand} - ${operand} === 0`)].join(
      ' && ',
    ),
};

function hazardOf({ operation, target }: InstructionOf<'compute'>): Operation['hazard'] {
  return operation.hazard ?? (operation.accuracy && isFloat(target.kind) ? NON_FINITE : undefined);
}

export function hazardCheck(findings: Findings): Instrument {
  return {
    attach: (unit, workgroup) =>
      insertAfterEach(unit, (instruction) => {
        const hazard = instruction.op === 'compute' && hazardOf(instruction);
        if (!hazard) return [];
        const { site, target } = instruction;
        const operands = [target, ...instruction.operands];
        const call = findings.reporter((lane: number, ...numbers: number[]) => {
          const values = numbers.map((value, index) =>
            formatValue(value, operands[index].kind as ScalarKind),
          );
          const details = DESCRIPTIONS[hazard.kind]({
            text: `\`${site.text}\``,
            who: workgroup.describe(lane),
            values,
          });
          return { ...findingOf(hazard.kind, site, details), invocation: linkTo(workgroup, lane) };
        });
        return [{ op: 'hook', call, operands, when: hazard.when }];
      }),
  };
}

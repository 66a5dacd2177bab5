// Ways through the instructions of a unit.
import { type Instruction, isConstant, type Operand, type Register, type Unit } from './ir';

export function bodiesOf(instruction: Instruction): Instruction[][] {
  if (instruction.op === 'if') return [instruction.accept, instruction.reject];
  return 'body' in instruction ? [instruction.body] : [];
}

/** Every instruction of the bodies, nested ones included, but not those of callees. */
export function instructionsIn(bodies: Instruction[][], found: Instruction[] = []): Instruction[] {
  for (const instruction of bodies.flat()) {
    found.push(instruction);
    instructionsIn(bodiesOf(instruction), found);
  }
  return found;
}

export function instructionsOf({ routines }: Unit): Instruction[] {
  return instructionsIn(routines.map(({ body }) => body));
}

/** What an instruction itself reads. */
export function operandsOf(instruction: Instruction): Operand[] {
  return [
    ...('operands' in instruction ? instruction.operands : []),
    ...('value' in instruction ? [instruction.value] : []),
    ...('base' in instruction ? [instruction.base] : []),
    ...('condition' in instruction ? [instruction.condition] : []),
    ...('selector' in instruction ? [instruction.selector] : []),
  ];
}

export function targetOf(instruction: Instruction): Register | undefined {
  return 'target' in instruction ? instruction.target : undefined;
}

export function registersOf(instruction: Instruction): Register[] {
  return [...operandsOf(instruction), targetOf(instruction)].filter(
    (operand): operand is Register => operand !== undefined && !isConstant(operand),
  );
}

/** Follows each instruction with those that `after` gives for it. */
export function insertAfterEach(unit: Unit, after: (instruction: Instruction) => Instruction[]): void {
  const extend = (body: Instruction[]): void => {
    for (const instruction of body.splice(0)) {
      bodiesOf(instruction).forEach(extend);
      body.push(instruction, ...after(instruction));
    }
  };
  for (const { body } of unit.routines) extend(body);
}

// Accesses to shared memory that nothing orders: races, and atomics whose order matters.
import { isFloat } from '../../data/scalars';
import type { ScalarKind } from '../../wgsl/layout';
import { holderOf } from '../influence';
import type { Observer } from '../observer';
import { type Hook, type Instruction, type InstructionOf, isShared, STRAY, type Variable } from '../ir';
import { bitsOfF32 } from '../runtime/bits';
import type { Workgroup } from '../runtime/workgroup';
import { insertAfterEach, instructionsOf } from '../walk';
import { Cells } from './cells';
import type { Findings } from './findings';
import { type Accessor, type Clash, History } from './history';
import { LazyMap } from './lazy-map';
import type { Leeway } from './leeway';
import { barrierSpaceOf, describeClash, isWrite, type MemoryAccess } from './race-wording';

export function raceCheck(findings: Findings, leeway: Leeway): Observer {
  return {
    attach(unit, workgroup) {
      leeway.attach(unit);
      const accessesTo = new LazyMap<Variable, MemoryAccess[]>(() => []);
      for (const instruction of instructionsOf(unit))
        if ('base' in instruction && isShared(instruction.variable))
          accessesTo.get(instruction.variable).push(instruction);
      const watches = [...accessesTo]
        .filter(([, accesses]) => accesses.some(isWrite))
        .map(([variable, accesses]) => new Watch(variable, accesses, workgroup, findings, leeway));
      const hooks = new Map(watches.flatMap((watch) => watch.hooks()));
      insertAfterEach(unit, (instruction) => hooks.get(instruction) ?? []);

      const historiesIn = (space: Variable['space']): History[] =>
        watches.filter(({ variable }) => variable.space === space).map(({ history }) => history);
      const [local, global] = [historiesIn('workgroup'), historiesIn('storage')];
      return {
        onDispatch: () => global.forEach((history) => history.forget()),
        onWorkgroup(): void {
          for (const history of local) history.forget();
          for (const { history } of watches) history.workgroup = workgroup.index;
        },
        onBarrier(space): void {
          if (space === 'workgroup') for (const history of local) history.forget();
          for (const { variable, history } of watches)
            if (space !== 'workgroup' && space === barrierSpaceOf(variable)) history.epoch++;
        },
      };
    },
  };
}

/** The accesses to one variable. */
class Watch {
  readonly history: History;
  private readonly cells: Cells;

  constructor(
    readonly variable: Variable,
    private readonly accesses: MemoryAccess[],
    private readonly workgroup: Workgroup,
    private readonly findings: Findings,
    private readonly leeway: Leeway,
  ) {
    this.cells = new Cells(variable, workgroup.invocations);
    this.history = new History(variable, this.cells.count);
  }

  hooks(): [Instruction, Instruction[]][] {
    return this.accesses.map((access, id) => {
      const clashes: Clash[] = [];
      const accessor: Accessor = {
        id,
        isWrite: isWrite(access),
        clashWith: (earlier) => (clashes[earlier] ??= this.clashOf(access, this.accesses[earlier])),
      };
      return [access, [this.hookOf(access, accessor)]];
    });
  }

  private hookOf(access: MemoryAccess, accessor: Accessor): InstructionOf<'hook'> {
    const {
      history,
      cells: { shift },
    } = this;
    const { base, offset } = access;
    const written =
      access.op === 'store' ? [access.value] : access.op === 'atomic' ? access.operands.slice(-1) : [];
    const isFloatValue = written.some(({ kind }) => isFloat(kind as ScalarKind));
    const when = (address: string): string => `!(${address} & ${STRAY})`;
    const vector = access.op === 'store' && access.vector;
    if (!vector) {
      const call: Hook = (lane, address, value = 0) =>
        history.touch(
          accessor,
          lane,
          (address + offset) >> shift,
          isFloatValue ? bitsOfF32(value) : value | 0,
        );
      return { op: 'hook', call, operands: [base, ...written], when };
    }
    // WGSL lets a store to one component rewrite the whole vector.
    const call: Hook = (lane, address, value, vectorAddress) => {
      const [start, mark] = [
        vectorAddress + vector.offset,
        (isFloatValue ? bitsOfF32(value) : value) ^ Math.imul(address + offset + 1, 0x9e3779b9),
      ];
      for (let cell = start >> shift; cell < (start + vector.size) >> shift; cell++)
        history.touch(accessor, lane, cell, mark);
    };
    return { op: 'hook', call, operands: [base, ...written, vector.base], when };
  }

  private clashOf(access: MemoryAccess, earlier: MemoryAccess): Clash {
    const { workgroup, findings, cells } = this;
    const reporterOf = (isSameValue: boolean): Clash =>
      findings.reporter<Parameters<Clash>>((lane, cell, rivalLane, rivalWorkgroup) => {
        const rival = { access: earlier, lane: rivalLane, workgroup: rivalWorkgroup };
        return describeClash(
          workgroup,
          [rival, { access, lane, workgroup: workgroup.index }],
          cell << cells.shift,
          isSameValue,
        );
      });
    const report = reporterOf(false);
    if (access.op === 'atomic' && earlier.op === 'atomic') return this.contentionOf(access, earlier, report);
    if (access.op !== 'store' || earlier.op !== 'store') return report;
    const reportSame = reporterOf(true);
    return (lane, cell, rivalLane, rivalWorkgroup, isSameValue) =>
      (isSameValue ? reportSame : report)(lane, cell, rivalLane, rivalWorkgroup, isSameValue);
  }

  /** Atomics never race, but what they return follows their order, and so may what they leave. */
  private contentionOf(
    access: InstructionOf<'atomic'>,
    earlier: InstructionOf<'atomic'>,
    report: Clash,
  ): Clash {
    const families = [access, earlier].map(({ operation }) => operation.family);
    const areWrites = isWrite(access) && isWrite(earlier);
    const areStores = families.every((family) => family === 'store');
    const commute = !areWrites || (families[0] === families[1] && !areStores && families[0] !== 'exchange');
    const isFault = areWrites && families.includes('store');
    let isNoted = false;
    return (lane, cell, rivalLane, rivalWorkgroup, isSameValue) => {
      if (areStores && isSameValue) return;
      if (isFault) report(lane, cell, rivalLane, rivalWorkgroup, isSameValue);
      if (isNoted) return;
      isNoted = true;
      for (const { site, target } of [earlier, access])
        this.leeway.note('atomic-order', site, commute ? target : holderOf(this.variable));
    };
  }
}

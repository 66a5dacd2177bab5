// A dynamic slice through one finding: the values of buffers that its operands came from, and the one that its result
// went into. It follows data alone, and not control flow.
import { LazyMap } from '../lazy-map';
import { type Problem, refuse } from '../problem';
import {
  type Hook,
  type Instruction,
  type InstructionOf,
  isPerInvocation,
  type Operand,
  STRAY,
  type Unit,
  type Variable,
} from '../reference/ir';
import type { Observer } from '../reference/observer';
import { insertAfterEach, targetOf } from '../reference/walk';

const MOST_SOURCES = 4;
/** A click waits for the slice. These take under a second, and a step that it follows costs more than one that it skips. */
const STEPS = { most: 2e7, followed: 10, skipped: 1 };

export interface Address {
  buffer: string;
  offset: number;
}

/** What is known of one value. */
interface Lineage {
  /** It was computed from these, of which only the latest few are kept. */
  sources: Address[];
  /** It was computed from the finding's result. */
  isTainted?: boolean;
  /** It depends on the order of atomics, so it may have been another on the GPU. */
  isUnordered?: boolean;
}

type Cells = Map<number, Lineage>;

const NONE: Lineage = { sources: [] };

export type Fault = Required<Pick<Problem, 'place' | 'invocation'>> & Pick<Problem, 'kind'>;

/** Give it a run of the finding's workgroup alone. */
export class FaultSlice implements Observer {
  /** The first value that the finding's own access, or a store of its result, reached. */
  reached: Address | undefined;
  private operands = NONE;
  private steps = 0;
  private readonly registers = new LazyMap<Operand, Lineage[]>(() => []);
  /** These are keyed by variable, then by the invocation that has a copy of its own, and then by address. */
  private readonly memory = new LazyMap<Variable, LazyMap<number, Cells>>(
    () => new LazyMap((): Cells => new Map()),
  );

  constructor(private readonly fault: Fault) {}

  get inputs(): Address[] {
    return this.operands.sources;
  }

  attach(unit: Unit): void {
    // Other invocations matter only through workgroup memory.
    const followsAll = unit.variables.some(({ space }) => space === 'workgroup');
    const { localIndex } = this.fault.invocation;
    insertAfterEach(unit, (it): Instruction[] => {
      const follow = this.hookOf(it);
      if (!follow) return [];
      const call: Hook = (lane, operand) => {
        const isFollowed = followsAll || lane === localIndex;
        this.steps += isFollowed ? STEPS.followed : STEPS.skipped;
        if (this.steps > STEPS.most) refuse('The slice would take too long.');
        if (isFollowed) follow(lane, operand);
      };
      const operands = 'base' in it ? [it.base] : [targetOf(it) ?? []].flat();
      return [{ op: 'hook', call, operands }];
    });
  }

  private hookOf(it: Instruction): Hook | undefined {
    switch (it.op) {
      case 'move':
        return (lane) => this.assign(it.target, lane, this.of(it.value, lane));
      case 'clear':
        return (lane) => this.cellsOf(it.variable, lane).clear();
      case 'compute':
      case 'collective':
        return this.operationHook(it);
      case 'load':
      case 'store':
      case 'atomic':
        return this.accessHook(it);
      default:
        return undefined;
    }
  }

  private operationHook(it: InstructionOf<'compute' | 'collective'>): Hook {
    const isFault = this.matcherOf(it);
    return (lane, result) => {
      const operands = joined(it.operands.map((operand) => this.of(operand, lane)));
      // Of a vector's components, only some may be at fault.
      const isOwn = isFault(lane, this.fault.kind !== 'non-finite' || !Number.isFinite(result));
      if (isOwn) this.operands = joined([this.operands, operands]);
      // A collective's result comes from other lanes too.
      const lineage = it.op === 'collective' ? { ...operands, sources: [] } : operands;
      this.assign(it.target, lane, isOwn ? { ...lineage, isTainted: true } : lineage);
    };
  }

  private accessHook(it: InstructionOf<'load' | 'store' | 'atomic'>): Hook {
    const isFault = this.matcherOf(it);
    const { buffer } = it.variable;
    const values = it.op === 'load' ? [] : it.op === 'store' ? [it.value] : it.operands;
    return (lane, base) => {
      const offset = (base & ~STRAY) + it.offset;
      const cells = this.cellsOf(it.variable, lane);
      const index = this.of(it.base, lane);
      const address = buffer && !(base & STRAY) && !index.isUnordered ? { buffer, offset } : undefined;
      const held = cells.get(offset) ?? { sources: address ? [address] : [] };
      const given = joined(values.map((value) => this.of(value, lane)));
      const isOwn = isFault(lane, this.fault.kind !== 'non-finite');
      if (isOwn) this.operands = joined([this.operands, it.op === 'store' ? given : held]);
      if (isOwn || given.isTainted) this.reached ??= address;
      if (it.op === 'store') return void cells.set(offset, given);
      const isTainted = isOwn || held.isTainted || index.isTainted;
      this.assign(it.target, lane, {
        ...held,
        isTainted,
        isUnordered: it.op === 'atomic' || held.isUnordered,
      });
    };
  }

  /** Gives a test to call each time that the instruction runs. It passes at the finding's own visit, or the first that fits. */
  private matcherOf({
    site,
  }: Extract<Instruction, { site: object }>): (lane: number, fits: boolean) => boolean {
    const { place, invocation } = this.fault;
    if (site.place?.offset !== place.offset || site.place.length !== place.length) return () => false;
    let visits = 0;
    let isFound = false;
    return (lane, fits) => {
      if (lane !== invocation.localIndex || isFound) return false;
      const visit = visits++;
      return (isFound = fits && visit === (invocation.visit ?? visit));
    };
  }

  private of(operand: Operand, lane: number): Lineage {
    return this.registers.get(operand)[lane] ?? NONE;
  }

  private assign(target: Operand, lane: number, lineage: Lineage): void {
    this.registers.get(target)[lane] = lineage;
  }

  private cellsOf(variable: Variable, lane: number): Cells {
    return this.memory.get(variable).get(isPerInvocation(variable) ? lane : 0);
  }
}

function joined(all: Lineage[]): Lineage {
  const known = all.filter((each) => each !== NONE);
  if (known.length < 2) return known.at(0) ?? NONE;
  const sources = known.flatMap((each) => each.sources);
  const distinct = sources.filter(
    (a, nth) => sources.findIndex((b) => a.offset === b.offset && a.buffer === b.buffer) === nth,
  );
  return {
    sources: distinct.slice(-MOST_SOURCES),
    isTainted: known.some(({ isTainted }) => isTainted),
    isUnordered: known.some(({ isUnordered }) => isUnordered),
  };
}

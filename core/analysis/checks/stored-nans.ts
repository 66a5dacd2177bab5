// Finds the NaNs that a kernel makes from finite numbers and then stores in a buffer or a texture.
//
// A taint here says what a value is, and not what it depends on: a NaN from a certain operation, an infinity that the
// kernel made, or the encoding of either. So a NaN or an infinity with no taint came with the inputs, or from a bitcast.
import { formatValue } from '../../data/format';
import { isFloat } from '../../data/scalars';
import type { Plan } from '../../kernel/plan';
import type { ScalarKind } from '../../wgsl/layout';
import { BufferTaints } from '../taint/buffers';
import { TaintMemory } from '../taint/memory';
import { assign, Taints, TAINT_BITS, UNTAINTED } from '../taint/data-flow';
import { holderOf, influenceOf } from '../influence';
import type {
  Fold,
  Hook,
  Instruction,
  InstructionOf,
  Operand,
  Template,
  Unit,
  Variable,
} from '../../reference/ir';
import { ELEMENT_ADDRESS } from '../../reference/lower/operations';
import type { Observer } from '../../reference/observer';
import type { Listener, Workgroup } from '../../reference/runtime/workgroup';
import { insertAfterEach, instructionsOf } from '../../reference/walk';
import { describeUse, type Use, usesIn } from '../taint/rule';
import { type Draft, draftOf, keyOf, linkTo } from './findings';
import { LazyMap } from '../../lazy-map';
import { sourceIdOf } from '../taint/sources';
import { Visits } from '../visits';
import { formatCount } from '../../wording';

type Operating = InstructionOf<'compute' | 'collective'>;

/** An operation that has made a NaN. */
interface Source {
  id: string;
  first: Making;
  /** How many it has made in the whole run. */
  count: number;
  finding?: Draft;
  /** It has the NaNs of each invocation of the current workgroup, so that a store names its own. */
  madeBy: Map<number, Making>;
}

/** The first NaN that an operation made in one invocation, and how many it has made there. */
interface Making {
  it: Operating;
  values: number[];
  who: string;
  invocation: Draft['invocation'];
  count: number;
}

/** The taint of an infinity. The bits below it are for the sources, in the order in which they first make a NaN. */
const INFINITE = 1 << (TAINT_BITS - 1);
const ANY: Fold['combine'] = (a, b) => a | b;
const IS_FINITE: Template = (value) => `${value} - ${value} === 0`;

/** `run` runs the plan with an observer. It is called again only if there are more sources than bits. */
export async function findStoredNaNs(
  plan: Plan,
  run: (observer: Observer) => Promise<unknown>,
): Promise<Draft[]> {
  const followed: Source[] = [];
  for (;;) {
    const tracker = new NaNTracker(plan, new Set(followed.map(({ id }) => id)));
    await run(tracker);
    followed.push(...tracker.sources);
    if (tracker.isComplete)
      return followed.flatMap(({ finding, count }) => (finding ? { ...finding, count } : []));
  }
}

/** A stored NaN replaces the warnings of its line. They count infinities too, so their counts must not add to its own. */
export function withStoredNaNs(drafts: Draft[], stored: Draft[]): Draft[] {
  const keys = new Set(stored.map(keyOf));
  return [...drafts.map((draft) => (keys.has(keyOf(draft)) ? { ...draft, count: 0 } : draft)), ...stored];
}

class NaNTracker implements Observer {
  readonly sources: Source[] = [];
  isComplete = true;
  private readonly buffers: BufferTaints;

  constructor(
    plan: Plan,
    /** The ids of the sources that an earlier run has followed. */
    private readonly done: Set<string>,
  ) {
    this.buffers = new BufferTaints(plan);
  }

  onOverwrite(buffer: string, from?: string): void {
    this.buffers.overwrite(buffer, from);
  }

  attach(unit: Unit, workgroup: Workgroup): Listener {
    const results = instructionsOf(unit).flatMap((it) => (isOperating(it) && canRound(it) ? it.target : []));
    const suspects = influenceOf([...results, ...this.buffers.written], [unit], { isDataOnly: true });
    const locals = new LazyMap((variable: Variable) => TaintMemory.of(variable, workgroup.invocations));
    const taints = new Taints(unit, suspects, (variable) => {
      if (!suspects.has(holderOf(variable))) return undefined;
      const { buffer, contents } = variable;
      return buffer ? this.buffers.getOrCreate(buffer, contents!.length) : locals.get(variable);
    });
    const visits = new Visits();
    const rounding = instructionsOf(unit).filter((it) => isOperating(it) && canRound(it));
    insertAfterEach(unit, (it) =>
      isOperating(it) && taints.follows(it.target)
        ? [...carry(it, taints), ...(canRound(it) ? this.watchResult(it, taints, workgroup, visits) : [])]
        : [
            ...taints.carry(it),
            ...usesIn(it).flatMap(([value, use]) => this.watchUse(taints.of(value), use)),
          ],
    );
    visits.count(unit, workgroup, rounding);
    return {
      onWorkgroup: (): void => {
        visits.clear();
        for (const { madeBy } of this.sources) madeBy.clear();
        for (const [{ space }, memory] of locals) if (space === 'workgroup') memory.clear();
      },
    };
  }

  /** Marks a result that is not finite, unless an operand with no taint is to blame. */
  private watchResult(it: Operating, taints: Taints, workgroup: Workgroup, visits: Visits): Instruction[] {
    const target = taints.on(it.target);
    const isForeign = taints.spare();
    const anyForeign: Template = (...pairs) =>
      it.operands.map((_, at) => `!(${IS_FINITE(pairs[2 * at])} || ${pairs[2 * at + 1]})`).join(' || ');
    const code = [assign(isForeign, anyForeign, ...it.operands.flatMap((each) => [each, taints.of(each)]))];
    const anyLane = it.op === 'collective' ? taints.spare() : isForeign;
    if (it.op === 'collective' && it.collective.form !== 'move') {
      const collective = { form: it.collective.form, combine: ANY, identity: 0 };
      code.push({ ...it, target: anyLane, collective, operands: [isForeign] });
    }

    let bit: number | undefined;
    const call: Hook = (lane, result, taint, foreign, ...values) => {
      if (foreign || taint & ~INFINITE) return taint;
      if (!Number.isNaN(result)) return INFINITE;
      const making = (): Making => {
        const invocation = { ...linkTo(workgroup, lane)!, visit: visits.before(it, lane) };
        return { it, values, who: workgroup.describe(lane), invocation, count: 1 };
      };
      bit ??= this.addSource(sourceIdOf('non-finite', it, workgroup), making());
      if (!bit) return bit;
      const source = this.sources[Math.log2(bit)];
      const earlier = source.madeBy.get(lane);
      source.count++;
      if (earlier) earlier.count++;
      else source.madeBy.set(lane, making());
      return bit;
    };
    const operands = [it.target, target, anyLane, ...it.operands];
    return [...code, { op: 'hook', call, operands, when: (result) => `!(${IS_FINITE(result)})`, target }];
  }

  /** Returns its bit, or 0 where it is for another run to follow. */
  private addSource(id: string, first: Making): number {
    if (this.done.has(id)) return 0;
    let nth = this.sources.findIndex((source) => source.id === id);
    if (nth < 0 && this.sources.length === TAINT_BITS - 1) {
      this.isComplete = false;
      return 0;
    }
    if (nth < 0) nth = this.sources.push({ id, first, count: 0, madeBy: new Map() }) - 1;
    return 1 << nth;
  }

  private watchUse(taint: Operand, use: Use): Instruction[] {
    const { by, as } = use;
    if (taint === UNTAINTED || as !== 'value' || by.op === 'rely' || by.variable.space !== 'storage')
      return [];
    const call: Hook = (lane, bits) => {
      for (const [nth, source] of this.sources.entries())
        if (bits & (1 << nth))
          source.finding ??= describeStored(source.madeBy.get(lane) ?? source.first, use);
    };
    return [{ op: 'hook', call, operands: [taint], when: (bits) => `${bits} & ${~INFINITE}` }];
  }
}

function isOperating(it: Instruction): it is Operating {
  return it.op === 'compute' || it.op === 'collective';
}

/** Only an operation that rounds can make a NaN or an infinity. */
function canRound(it: Operating): boolean {
  if (!isFloat(it.target.kind)) return false;
  if (it.op === 'compute') return it.operation.accuracy !== undefined;
  return it.collective.form !== 'move' && ['sum', 'product'].includes(it.collective.family ?? '');
}

/** Takes the operands' taints to the result, as far as that still is their NaN or infinity. */
function carry(it: Operating, taints: Taints): Instruction[] {
  const target = taints.on(it.target);
  const operation = it.op === 'compute' ? it.operation : undefined;
  if (it.target.kind === 'bool' || operation === ELEMENT_ADDRESS)
    return [{ op: 'move', target, value: UNTAINTED }];
  const floats = it.operands.filter(({ kind }) => isFloat(kind as ScalarKind));
  if (operation?.encodes || (floats.length === 0 && !isFloat(it.target.kind))) return taints.carry(it);

  // A finite operand bears a taint only on its way through a packing. The NaN that `max` drops is gone.
  const code: Template = (result, taint, ...pairs) => {
    const encoded = floats.map((_, at) => `(${IS_FINITE(pairs[2 * at])} ? ${pairs[2 * at + 1]} : 0)`);
    return `${IS_FINITE(result)} ? ${taint} & (${[0, ...encoded].join(' | ')}) : ${taint} & (${result} === ${result} ? ${INFINITE} : ${~INFINITE})`;
  };
  const pairs = floats.flatMap((each) => [each, taints.of(each)]);
  return [...taints.carry(it), assign(target, code, it.target, target, ...pairs)];
}

/** A taint does not say which of an invocation's NaNs was stored. */
function describeStored({ it, values, who, invocation, count }: Making, store: Use): Draft {
  const operands = values.map((value, at) => formatValue(value, it.operands[at].kind as ScalarKind));
  const from = it.op === 'compute' ? operands.join(' and ') : 'the values of its subgroup';
  const which = count > 1 ? `as the first of ${formatCount(count)} there, and one of them` : 'and that';
  const isDirect = it.op === 'compute' && values.every(Number.isFinite);
  const { reached, related } = describeUse(store);
  const finding = draftOf('non-finite', it.site, {
    severity: 'error',
    message: `\`${it.site.text}\` makes NaN from ${from} in ${who}, ${which} is stored in ${reached}. A GPU may give any value instead.`,
    repair: isDirect
      ? 'Keep the operands inside the range of the operation, with a test, max or clamp.'
      : 'An earlier operation made the infinity from finite operands. Keep those in range.',
    related,
  });
  return { ...finding, invocation };
}

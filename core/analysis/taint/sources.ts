// Logs the taint sources that one run meets. The log is cheap to keep, and a later run tracks where the sources lead.
import type { Plan } from '../../kernel/plan';
import { flowsOf } from '../../kernel/schedule';
import { isSamePlace } from '../../problem';
import type { FindingKind, ChoiceKind } from '../../problem-kinds';
import { type Holder, holderOf, influenceOf } from '../influence';
import type { Hook, Site, Unit } from '../../reference/ir';
import type { Workgroup } from '../../reference/runtime/workgroup';
import { instructionsOf, targetOf } from '../../reference/walk';
import { BitSet } from '../bit-set';
import type { TaintRule, Sited } from './rule';
import type { Draft } from '../checks/findings';
import { LazyMap } from '../../lazy-map';

export type SourceKind = ChoiceKind | FindingKind;

/** What some workgroups added to a source, as plain data that can pass between threads. */
export type Occurrences = Pick<
  TaintSource,
  'id' | 'kind' | 'site' | 'count' | 'decidesMemory' | 'finding'
> & {
  keys: Int32Array;
};

/** An instruction at which a GPU may get another value than the reference did, by a legal choice or by a fault. */
export class TaintSource {
  count = 0;
  /** The registers that it sets, in the run that logged it. */
  readonly holders = new Set<Holder>();
  /** Whether it decides what an atomic leaves in memory, besides what that returns. */
  decidesMemory = false;
  /** The taint rules that it came from, if any, in the run that logged it. */
  readonly rules: { rule: TaintRule; unit: Unit }[] = [];
  /** An unordered atomicLoad has a finding here, which is reported if its value reaches a sink. */
  finding: Draft | undefined;
  private keys = new BitSet();

  constructor(
    readonly id: string,
    readonly kind: SourceKind,
    readonly site: Site,
    private readonly onFirst: (source: TaintSource) => void,
  ) {}

  /** Logs one occurrence. `key` is the address for an unordered access, and otherwise the invocation's key. */
  occur(key = 0): void {
    if (this.count++ === 0) this.onFirst(this);
    this.keys.add(key);
  }

  occurredAt(key: number): boolean {
    return this.keys.has(key);
  }

  take(): Occurrences {
    const { id, kind, site, count, decidesMemory, finding, keys } = this;
    this.count = 0;
    this.decidesMemory = false;
    this.finding = undefined;
    this.keys = new BitSet();
    return { id, kind, site, count, decidesMemory, finding, keys: keys.words };
  }

  absorb({ count, decidesMemory, finding, keys }: Occurrences): void {
    if (this.count === 0) this.onFirst(this);
    this.count += count;
    this.decidesMemory ||= decidesMemory;
    this.finding ??= finding;
    this.keys.addAll(keys);
  }
}

/** The id is the same in each run of a plan, although each run compiles its own instructions. */
export function sourceIdOf(kind: SourceKind, it: Sited, { passIndex }: Workgroup): string {
  const { place, text } = it.site;
  const variable = 'variable' in it ? it.variable.id : '';
  return [passIndex, kind, it.op, variable, place?.file, place?.offset, place?.length, text].join(' ');
}

export function invocationKeyOf({ index, invocations }: Workgroup, localIndex: number): number {
  return index * invocations + localIndex;
}

export class SourceLog {
  /** The sources are in the order of their first occurrence. */
  readonly sources: TaintSource[] = [];
  readonly units = new Set<Unit>();
  private readonly known = new Map<string, TaintSource>();
  private readonly influences = new LazyMap(({ holders }: TaintSource) =>
    influenceOf([...holders], [...this.units], {
      copies: flowsOf(this.plan),
    }),
  );

  constructor(private readonly plan: Plan) {}

  /** An observer that logs sources calls this for each pass. */
  attach(unit: Unit): void {
    this.units.add(unit);
  }

  /** Returns the source at an instruction. It is listed in `sources` only once it has occurred. */
  sourceAt(kind: SourceKind, it: Sited, workgroup: Workgroup): TaintSource {
    const source = this.sourceOf(sourceIdOf(kind, it, workgroup), kind, it.site);
    const target = targetOf(it);
    if (target) source.holders.add(target);
    return source;
  }

  /** Makes a hook that logs each invocation in which it runs. */
  logger(kind: SourceKind, it: Sited, workgroup: Workgroup): Hook {
    const source = this.sourceAt(kind, it, workgroup);
    return (lane) => source.occur(invocationKeyOf(workgroup, lane));
  }

  /** After the run, this gives the first source that can have affected a buffer, by static analysis. */
  sourceBehind(buffer: string): TaintSource | undefined {
    return this.sources.find((source) => this.influences.get(source).has(buffer));
  }

  /** After the run, this gives the buffers that the order of contended atomics can have affected, by static analysis. */
  orderDependentBuffers(): string[] {
    const contended = this.sources.filter(({ kind }) => kind === 'atomic-order');
    if (contended.length === 0) return [];
    const units = [...this.units];
    const atomics = units.flatMap(instructionsOf).filter((it) => it.op === 'atomic');
    // A source that only another thread met has no holders here, so its instructions are found by their place.
    const seeds = contended.flatMap(({ site, decidesMemory }) =>
      atomics
        .filter((it) => isSamePlace(it.site.place, site.place))
        .flatMap(({ target, variable }) => (decidesMemory ? [target, holderOf(variable)] : [target])),
    );
    const reached = influenceOf(seeds, units, { copies: flowsOf(this.plan) });
    return this.plan.buffers.map(({ name }) => name).filter((name) => reached.has(name));
  }

  /** Removes a source that turned out to reach no sink. */
  dismiss(source: TaintSource): void {
    this.sources.splice(this.sources.indexOf(source), 1);
  }

  /** Returns the occurrences so far, and starts afresh. */
  take(): Occurrences[] {
    return this.sources.splice(0).map((source) => source.take());
  }

  absorb(logged: Occurrences[]): void {
    for (const occurrences of logged)
      this.sourceOf(occurrences.id, occurrences.kind, occurrences.site).absorb(occurrences);
  }

  private sourceOf(id: string, kind: SourceKind, site: Site): TaintSource {
    const source = this.known.get(id) ?? new TaintSource(id, kind, site, (first) => this.sources.push(first));
    this.known.set(id, source);
    return source;
  }
}

// What the store knows of runs and cases without opening them: enough to list, chart and compare.
import type { Coverage } from '../record/coverage';
import type { ListedDispatch } from '../present/dispatches';
import { labelOfValue } from '../present/sweep';
import type { AdapterInfo } from '../gpu/adapter';
import type { Clock, Statistics } from '../oracles/timing/record';
import { z } from '../schema';
import { isBad, type Verdict, type VerdictCounts, verdictSchema } from '../verdict';
import { formatBytes, plural } from '../wording';
import type { CaseResult, CaseSummary, RunHeader } from '../record/record';
import type { Scope } from './scope';

/** A user may change these fields of a run, which is otherwise immutable. */
export const runAnnotationsSchema = z.object({
  name: z.string().trim().max(200),
  note: z.string().max(20_000),
  pinned: z.boolean(),
});
export type RunAnnotations = z.infer<typeof runAnnotationsSchema>;

/** Texts match any part, whatever its letter case, and `*` in them is a wildcard. */
export const runFilterSchema = z
  .object({
    /** Each of its words is in the run's id, title, name, note or adapter, or in one of its cases. */
    text: z.string().max(1000),
    /** This matches a case's id, or the name of its kernel. */
    case: z.string().max(1000),
    adapter: z.string().max(1000),
    /** Some case has this verdict. With `case`, it must be one that matches. */
    verdict: verdictSchema,
    since: z.iso.datetime(),
    before: z.iso.datetime(),
    pinned: z.boolean(),
    ids: z.array(z.string()),
  })
  .partial();
export type RunFilter = z.infer<typeof runFilterSchema>;

/** How long a case took. */
export interface Measure {
  /** This is the median sample of a benchmark, or else the one cold run. */
  nanoseconds: number;
  clock: Clock;
  samples: number;
  spread?: Statistics;
  elementsPerSecond?: number;
}

/** One value of a benchmark's sweep. It has no measure if it went wrong. */
export interface MeasuredPoint {
  label: string;
  verdict: Verdict;
  measure?: Measure;
  valuesHash?: string;
}

export interface MeasuredCase extends CaseSummary {
  measure?: Measure;
}

/** A case that has not run has only its id. */
export type OverviewCase = Pick<MeasuredCase, 'id'> & Partial<MeasuredCase>;

/** Where the store has a case. */
export interface CaseAddress {
  run: string;
  position: number;
}

export interface KeptCase extends MeasuredCase, CaseAddress, Pick<CaseResult, 'identity' | 'isEdited'> {
  /** The hash covers the sources, the setup and the data. */
  kernelHash?: string;
  /** A test's run has this, which is equal for runs that had the same inputs. */
  inputsHash?: string;
  /** A file that ran at a chosen subgroup size also has the hash that it would have without that choice. */
  unsizedHash?: string;
  /** The hash outlives the outputs. It is absent if none were kept, or if they are nondeterministic. */
  valuesHash?: string;
  /** Whether it ran to its end as a folder's tests do, unlike a check, a profile or a trace. */
  isTestRun?: boolean;
  /** The run's adapter could not run it, so the verdict is the reference's. */
  isStandIn?: boolean;
  scope?: Scope;
  /** A benchmark's sweep has these. `measure` and `valuesHash` are then those of only one of them. */
  points?: MeasuredPoint[];
  dispatch?: ListedDispatch;
}

export interface Run extends RunHeader, RunAnnotations {
  /** The size cap dropped the run's outputs and traces at this time. */
  droppedAt?: string;
  cases: KeptCase[];
}

/** A run as History lists it. */
export interface RunListing extends Omit<Run, 'adapter' | 'cases'> {
  adapter: Pick<AdapterInfo, 'name' | 'software'>;
  verdict: Verdict;
  coverage: Coverage;
  counts: VerdictCounts;
  /** How many of its cases the reference ran in place of the adapter. */
  standIns: number;
  /** A run of one kernel has this. */
  work?: Scope['work'];
}

/** One case in one of its runs. */
export interface TrendPoint extends KeptCase {
  createdAt: string;
  adapter: string;
  /** This is `deviceKeyOf` the adapter. */
  device: string;
  /** Its kernel came from the store, so it says nothing of the file as it was at that time. */
  isRerun?: boolean;
}

export interface StoreStatus {
  bytes: number;
  capBytes: number;
  /** Each device is listed once, by its latest name. */
  adapters: string[];
}

/** The runs whose outputs and traces the size cap dropped. */
export interface Dropped {
  runs: Pick<RunListing, 'id' | 'title' | 'name'>[];
  freedBytes: number;
  capBytes: number;
}

/** An imported run shares its name with one that was here. Commands take the name to mean the newer, which is `by`. */
export interface TakenName {
  name: string;
  from: string;
  by: string;
}

export function describeTakenName({ name, from, by }: TakenName): string {
  return `The name "${name}" now means the imported run ${by}, which is newer. Until now it meant run ${from}.`;
}

export function describeHiddenName({ name, from, by }: TakenName): string {
  return `The name "${name}" still means run ${by}, which is newer. Give the imported run by its id, ${from}.`;
}

export function isStandIn({ problems }: Pick<CaseResult, 'problems'>): true | undefined {
  return problems.some(({ kind }) => kind === 'ran-on-reference') || undefined;
}

export function countStandIns(cases: KeptCase[]): number {
  return cases.filter((entry) => entry.isStandIn).length;
}

export function describeStandIns(count: number): string | undefined {
  return count > 0 ? `${plural(count, 'case')} on the reference only` : undefined;
}

export function labelOfRun({ name, title }: Pick<Run, 'name' | 'title'>): string {
  return name || title;
}

export function describeDropped({ runs, freedBytes, capBytes }: Dropped): string {
  const named = runs.slice(0, 5).map((run) => `${run.id} (${labelOfRun(run)})`);
  const others = runs.length > named.length ? ` and ${runs.length - named.length} more` : '';
  return `History passed its cap of ${formatBytes(capBytes)}, so ${formatBytes(freedBytes)} of outputs and traces went from ${plural(runs.length, 'run')}: ${named.join(', ')}${others}. Each can still be run again.`;
}

/** Whether the sources, the setup or the data differ, other than in the subgroup size. */
export function isEditOf(before: KeptCase, after: KeptCase): boolean {
  return (before.unsizedHash ?? before.kernelHash) !== (after.unsizedHash ?? after.kernelHash);
}

export function measured(result: CaseResult): MeasuredCase {
  const { id, verdict, summary } = result;
  return { id, verdict, summary, measure: measureOf(result) };
}

export function pointsOf({ sweep }: Pick<CaseResult, 'sweep'>): MeasuredPoint[] | undefined {
  return sweep?.points.map((point) => ({
    label: labelOfValue(sweep, point),
    verdict: point.verdict,
    measure: isBad(point.verdict) ? undefined : measureOf(point),
    valuesHash: point.outputHashes && Object.values(point.outputHashes).map(shortened).join(),
  }));
}

function shortened(hash: string): string {
  return hash.slice(0, 16);
}

export function measureOf({ timing, output }: Pick<CaseResult, 'timing' | 'output'>): Measure | undefined {
  if (timing) {
    const { clock, total, elementsPerSecond } = timing;
    const spread = total.statistics;
    return (
      spread && {
        nanoseconds: spread.median,
        clock,
        samples: total.samples.length,
        spread,
        elementsPerSecond,
      }
    );
  }
  if (!output?.clock) return undefined;
  const nanoseconds =
    output.wallNanoseconds ?? output.passes.reduce((sum, pass) => sum + (pass.nanoseconds ?? NaN), 0);
  return Number.isNaN(nanoseconds) ? undefined : { nanoseconds, clock: output.clock, samples: 1 };
}

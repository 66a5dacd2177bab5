// Which cases of a run a report has room for. The most pressing come first, and so are the last to be left out.
import { packPayload } from '@core/run/payload';
import { isThroughputCase, type Rates, ratesOf } from '@core/run/rates';
import type { CaseResult, Run } from '@core/run/record';
import { byUrgency, type Verdict } from '@core/verdict';
import type { RunStore } from '../store/run-store';

const MiB = 2 ** 20;

/** Of packed values: for a run of one case, for the cases that went wrong, and for all the others. */
const BUDGETS = { alone: 64 * MiB, pressing: 6 * MiB, routine: 0.5 * MiB };
/** Deflate cannot do much better, so a larger output is left out without being packed. */
const BEST_COMPRESSION = 1000;
const MOST_DETAILED_CASES = 250;
const PRESSING: Verdict[] = ['error', 'fail'];

export interface ReportedCase {
  position: number;
  result: CaseResult;
  payload: string;
  /** Whether the run has values that `payload` lacks. */
  lacksValues: boolean;
}

export interface ReportedRun {
  run: Run;
  cases: ReportedCase[];
  rates: Rates;
}

export function chooseContents(store: RunStore, id: string): ReportedRun {
  const run = store.read(id);
  const { cases: summaries, ...header } = run;
  const left = { ...BUDGETS };
  const chosen = summaries
    .map(({ verdict }, position) => ({ verdict, position }))
    .sort(byUrgency)
    .slice(0, MOST_DETAILED_CASES);

  const cases = chosen.map(({ verdict, position }): ReportedCase => {
    const result = store.readCase(id, position);
    const pack = (output: CaseResult['output']): string => {
      const shown = { ...result, kernel: undefined, output };
      return packPayload<'case'>({ header, result: shown });
    };
    const budget = summaries.length === 1 ? 'alone' : PRESSING.includes(verdict) ? 'pressing' : 'routine';
    // One bulky case must not crowd out all that follow it.
    const room = budget === 'routine' ? left.routine / 16 : left[budget];
    const bytes = (result.output?.buffers ?? []).reduce((total, { before }) => total + before.length, 0);
    const whole = bytes <= room * BEST_COMPRESSION ? pack(result.output) : undefined;
    if (whole !== undefined && (whole.length <= room || !result.output)) {
      left[budget] -= result.output ? whole.length : 0;
      return { position, result, payload: whole, lacksValues: false };
    }
    return {
      position,
      result: { ...result, output: undefined },
      payload: pack(undefined),
      lacksValues: true,
    };
  });
  const timed = summaries.flatMap((entry, position) =>
    isThroughputCase(entry.id) ? store.readCase(id, position) : [],
  );
  return { run, cases, rates: ratesOf(timed) };
}

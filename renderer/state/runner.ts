// One thing runs at a time: the kernel of a tab, or cases of the catalog.
import { proxy } from 'comlink';
import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { orderingOf } from '@core/conditions';
import { type Problem, problemsOf } from '@core/problem';
import type { CaseProgress, CaseResult, Performed, RunHeader } from '@core/record/record';
import type { Job, RunRequest, Tracing } from '@core/record/request';
import {
  applyPatch,
  type Batch,
  isReference,
  type Performer,
  performRun,
  planOf,
  type RunPlan,
  titleFor,
} from '@core/surface/window';
import { SUBGROUP_SIZES } from '@core/trace/lane-map';
import { call } from '../host/api';
import { loadToRun } from './assemble';
import { useHistory } from './history';
import { followAll } from './follow-disk';
import { usePrompts } from './prompts';
import { engines, launch, useSession } from './session';
import type { Outcome, Tab } from './tab';
import { testOf } from './tab-test';

/** A comparison with the reference that ends sooner than this shows no result before its own. */
const INTERIM_MILLISECONDS = 60;
const LONGEST_PAINT_MILLISECONDS = 50;

export interface Activity {
  title: string;
  tab?: Tab;
  startedAt: number;
  /** Progress is counted in cases. */
  done: number;
  total: number;
  /** This is the share of the work that is done, with cases weighted by their expected cost. */
  share: number;
  current?: CaseProgress;
  /** This outlives its case, so that the histogram does not flicker between two cases. */
  lastHistogram?: CaseProgress;
}

/** Omitted options follow the window's settings: a run, on the chosen target, with the tab's trace. */
export interface RunOptions extends Partial<RunRequest> {
  isAutomatic?: boolean;
  isBenchmark?: boolean;
}

export const useRunner = defineStore('runner', () => {
  const activity = shallowRef<Activity>();
  const session = useSession();
  const history = useHistory();
  const prompts = usePrompts();

  /** The last run that an edit started in each tab. The next takes its place in History. */
  const lastAutomatic = new WeakMap<Tab, string>();

  const target = computed(() => (session.runOn === 'both' ? 'auto' : session.runOn));

  function advance(change: Partial<Activity>): void {
    activity.value &&= {
      ...activity.value,
      ...change,
      ...(change.current?.litmus && { lastHistogram: change.current }),
    };
  }

  /** Does `work` unless something else is running. */
  async function occupy<Result>(
    start: Pick<Activity, 'title' | 'tab' | 'total'>,
    work: () => Promise<Result>,
  ): Promise<Result | undefined> {
    if (activity.value) return void prompts.tell({ text: `${activity.value.title} is still running.` });
    activity.value = { ...start, startedAt: Date.now(), done: 0, share: 0 };
    try {
      return await work();
    } finally {
      activity.value = undefined;
    }
  }

  async function planFor(tab: Tab, options: RunOptions): Promise<RunPlan> {
    const { task = 'run', attempts, force, isBenchmark } = options;
    const isTraced = !isBenchmark && task !== 'check' && task !== 'repeat' && task !== 'profile';
    const sought = isTraced ? tab.debug.place.conditions : undefined;
    const soughtSize = SUBGROUP_SIZES.find((size) => size === sought?.subgroupSize);
    const on = soughtSize ? 'reference' : (options.on ?? target.value);
    const test = await testOf(tab);
    const { kernel, setupText } = await loadToRun(tab).catch((error: unknown) => {
      tab.diagnostics = problemsOf(error);
      throw error;
    });
    const { subgroupSize: ownSize, passes = [] } = kernel.setup;
    // The id of a catalog case may name its size.
    const size =
      soughtSize ?? (task === 'catalog' ? ownSize : undefined) ?? session.preferences.referenceSize;
    // A pass that has since been removed stops nothing.
    const stopAfter = (tab.stopAfter ?? Infinity) < passes.length ? tab.stopAfter : undefined;
    const setup = applyPatch(kernel.setup, {
      ...(isBenchmark ? { benchmark: {} } : { stopAfter }),
      subgroupSize: on === 'reference' && task !== 'check' ? size : undefined,
    });
    const trace = isTraced ? tab.tracing : undefined;
    const loaded = { ...test, kernel: { ...kernel, setup }, setupText };
    return {
      ...planOf(loaded, { task, on, trace, attempts, force, ...orderingOf(sought) }),
      isRerun: tab.origin.kind === 'run' || undefined,
    };
  }

  /** With `keepsInterim`, a cancel while the reference is at work keeps the GPU's result. */
  function performerOf(keepsInterim: boolean): Performer {
    return {
      adapterFor: ({ on }, { subgroupSize }) =>
        session.adapterFor(on === 'reference' ? 'reference' : 'gpu', subgroupSize),
      perform: (job, onInterim) => carryOut(job, keepsInterim ? onInterim : undefined),
      performCatalog(work, results): Promise<void> {
        const listener = proxy({ progress: (current: CaseProgress) => advance({ current }), results });
        return engines.running.use((engine) => engine.runCatalog(work, listener));
      },
    };
  }

  async function carryOut(job: Job, showInterim?: (result: Performed) => unknown): Promise<Performed> {
    let interim: Performed | undefined;
    let isOver = false;
    const listener = proxy({
      progress: (current: CaseProgress) => !isOver && advance({ current }),
      interim(result: Performed): void {
        if (!showInterim) return;
        interim = result;
        setTimeout(() => void (isOver || showInterim(result)), INTERIM_MILLISECONDS);
      },
    });
    try {
      return await engines.running.use((engine) => engine.run(job, listener));
    } catch (error) {
      if (!interim) throw error;
      prompts.complain(error);
      return interim;
    } finally {
      isOver = true;
    }
  }

  /** Stores cases as they end. `onStored` may say what share of the work is then done. */
  function runMany(
    plan: RunPlan,
    onStored?: (batch: Batch) => number | void,
  ): Promise<RunHeader | undefined> {
    const total = (plan.jobs ?? plan.plannedCases?.ids ?? []).length;
    async function record(batch: Batch): Promise<void> {
      const { header, results, position, plannedCases } = batch;
      noteDeviceAfter(header, results);
      await history.record(header, results, plannedCases);
      const done = position + results.length;
      advance({ done, share: onStored?.(batch) ?? done / total, current: undefined });
    }
    return occupy({ title: plan.title, total }, () => performRun(plan, performerOf(false), { record }));
  }

  /** Offers a relaunch if the device was lost, and takes the offer back once the GPU has run a kernel again. */
  function noteDeviceAfter({ adapter }: RunHeader, results: CaseResult[]): void {
    if (!results.some(({ problems }) => problems.some(({ kind }) => kind === 'device-lost'))) {
      if (!isReference(adapter) && results.some(({ verdict }) => verdict === 'pass' || verdict === 'fail'))
        prompts.withdraw('gpu');
      return;
    }
    const perform = (): unknown => (launch.nativeDialogs ? call('relaunch') : location.reload());
    const text =
      'The GPU device was lost. The next run asks for a new one; if the GPU stays busy or absent, relaunch.';
    prompts.tell({ text, isError: true, cause: 'gpu', action: { label: 'Relaunch', perform } });
  }

  async function mayRunUnguarded({ message }: Problem): Promise<boolean> {
    return Boolean(await prompts.ask('Run without the loop guard?', message, 'Run Unguarded'));
  }

  async function run(tab: Tab, options: RunOptions = {}): Promise<Outcome | undefined> {
    const { isAutomatic } = options;
    const name = tab.isEditedCopy ? `edited ${tab.caseId}` : tab.caseId;
    const title = titleFor(options, name);

    const outcome = await occupy({ title, tab, total: 1 }, async () => {
      await followAll(tab);
      const before = tab.documents;
      const plan = { ...(await planFor(tab, options)), title };
      const documents = { ...tab.documents, ...before };
      const show = (header: RunHeader, result: Performed): Outcome => {
        tab.lastRun = undefined;
        return tab.show({ header, result, documents });
      };
      let shown: Outcome | undefined;
      await performRun(plan, performerOf(true), {
        interim: show,
        record: ({ header, results }) => (shown = show(header, results[0])),
        ...(!isAutomatic && { mayRunUnguarded }),
      });
      return shown;
    });
    if (!outcome) return undefined;

    const { header, result, documents } = outcome;
    noteDeviceAfter(header, [result]);
    await afterPaint();
    await history.record(header, [result]);
    if (tab.outcome?.header === header)
      tab.lastRun = { run: header.id, position: 0, setupText: documents[tab.setupFile]?.text };
    const replaced = isAutomatic && lastAutomatic.get(tab);
    if (isAutomatic) lastAutomatic.set(tab, header.id);
    if (replaced) await history.supersede(replaced);
    return outcome;
  }

  /** Traces the run on show, which keeps its output and its verdict. Gives the problems that tracing met. */
  async function traceShown(tab: Tab, tracing: Tracing): Promise<Problem[] | undefined> {
    const { outcome } = tab;
    if (!outcome) return undefined;
    const { id, kernel, request, output, ranOn, sweep, conditions } = outcome.result;
    const traced = await occupy({ title: `trace of ${id}`, tab, total: 1 }, () =>
      engines.running.use((engine) =>
        engine.trace({ id, kernel, request, output, ranOn, sweep, conditions }, tracing),
      ),
    );
    if (traced?.traces && tab.outcome === outcome) tab.showTraces(traced);
    return traced?.problems;
  }

  return {
    activity,
    target,
    advance,
    occupy,
    run,
    runMany,
    traceShown,
    cancel: (): void => engines.running.stop(),
  };
});

/** A hidden page paints nothing, so the wait has an end of its own. */
function afterPaint(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, LONGEST_PAINT_MILLISECONDS);
  });
}

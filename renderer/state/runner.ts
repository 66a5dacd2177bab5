// One thing runs at a time: the kernel of a tab, or cases of the catalog.
import { proxy } from 'comlink';
import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import {
  type CaseProgress,
  type CaseResult,
  type Cell,
  type Job,
  type Kernel,
  newRun,
  problemsOf,
  type RunRequest,
  slotAt,
} from '@core';
import { call } from '../host/api';
import { assembleKernel } from './assemble';
import { useHistory } from './history';
import { usePrompts } from './prompts';
import { engines, launch, useSession } from './session';
import type { Outcome, Tab } from './tab';

/** A comparison with the reference that ends sooner than this shows no result before its own. */
const INTERIM_MILLISECONDS = 60;
const LONGEST_PAINT_MILLISECONDS = 50;

export interface Activity {
  title: string;
  tab?: Tab;
  startedAt: number;
  /** In cases. */
  done: number;
  total: number;
  /** Of the whole work, by what each case is expected to cost. */
  share: number;
  current?: CaseProgress;
  /** Outlives its case, so that the histogram does not flicker between two. */
  lastHistogram?: CaseProgress;
}

/** What is not said is as the window is set: a run, on the chosen target, with the tab's trace. */
export interface Wish extends Partial<RunRequest> {
  isAutomatic?: boolean;
  isBenchmark?: boolean;
  writerOf?: Cell;
}

export const useRunner = defineStore('runner', () => {
  const activity = shallowRef<Activity>();
  const [session, history, prompts] = [useSession(), useHistory(), usePrompts()];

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

  async function jobOf(tab: Tab, wish: Wish): Promise<Job> {
    const { task = 'run', attempts, force, isBenchmark, writerOf } = wish;
    const isTraced = !isBenchmark && task !== 'check' && task !== 'repeat' && task !== 'profile';
    const soughtSize = isTraced ? tab.debug.place.subgroupSize : undefined;
    const on = soughtSize ? 'reference' : (wish.on ?? target.value);
    const kernel = await assembleKernel(tab).catch((error: unknown) => {
      tab.diagnostics = problemsOf(error);
      throw error;
    });
    const referenceSize = soughtSize ?? session.preferences.referenceSize;
    const setup = {
      ...(isBenchmark && { benchmark: {} }),
      ...kernel.setup,
      ...(!isBenchmark && stoppingOf(tab, kernel)),
      ...(on === 'reference' && task !== 'check' && referenceSize && { subgroupSize: referenceSize }),
    };
    const trace = writerOf
      ? { logBytes: tab.tracing?.logBytes, writerOf: nameOf(writerOf, tab) }
      : isTraced
        ? tab.tracing
        : undefined;
    return { id: tab.runId, kernel: { ...kernel, setup }, request: { task, on, trace, attempts, force } };
  }

  /** A cancel while the reference is at work keeps the GPU's result. */
  async function carryOut(job: Job, showInterim: (result: CaseResult) => unknown): Promise<CaseResult> {
    let interim: CaseResult | undefined;
    let isOver = false;
    const listener = proxy({
      progress: (current: CaseProgress) => !isOver && advance({ current }),
      interim(result: CaseResult): void {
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

  function offerRelaunchAfter(results: CaseResult[]): void {
    if (!results.some(({ problems }) => problems.some(({ kind }) => kind === 'device-lost'))) return;
    const perform = (): unknown => (launch.nativeDialogs ? call('relaunch') : location.reload());
    const text =
      'The GPU device was lost. The next run asks for a new one; if the GPU stays busy or absent, relaunch.';
    prompts.tell({ text, isError: true, action: { label: 'Relaunch', perform } });
  }

  async function mayRunUnguarded({ problems }: CaseResult): Promise<boolean> {
    const obstacle = problems.find(({ kind }) => kind === 'unguardable');
    return Boolean(
      obstacle && (await prompts.ask('Run without the loop guard?', obstacle.message, 'Run Unguarded')),
    );
  }

  async function run(tab: Tab, wish: Wish = {}): Promise<Outcome | undefined> {
    const { isAutomatic } = wish;
    const replaced = isAutomatic && tab.outcome?.isAutomatic ? tab.outcome.header.id : undefined;
    const title = `${wish.task === 'check' || wish.task === 'profile' ? `${wish.task} of ` : ''}${tab.runId}`;

    const outcome = await occupy({ title, tab, total: 1 }, async () => {
      const before = tab.documents;
      const job = await jobOf(tab, wish);
      const documents = { ...tab.documents, ...before };
      const { request, kernel } = job;
      const place = request.on === 'reference' ? 'reference' : 'gpu';
      // Not awaited before the run starts, as its answer would have to wait for the frame of the last edit.
      const heading = session
        .adapterFor(place, kernel.setup.subgroupSize)
        .then((adapter) => newRun(title, adapter, { request, subject: tab.subject }));
      const show = async (result: CaseResult): Promise<Outcome> => {
        const [header, problems] = [await heading, tab.locate(result.problems, job.kernel, documents)];
        tab.lastRun = undefined;
        return tab.show({ header, result: { ...result, problems }, documents, isAutomatic });
      };
      const [result] = await Promise.all([carryOut(job, show), heading]);
      const isLifted = !isAutomatic && (await mayRunUnguarded(result));
      return show(isLifted ? await carryOut({ ...job, kernel: unguarded(job.kernel) }, show) : result);
    });
    if (!outcome) return undefined;

    const { header, result, documents } = outcome;
    offerRelaunchAfter([result]);
    await afterPaint();
    await history.record(header, [result]);
    if (tab.outcome === outcome)
      tab.lastRun = { run: header.id, position: 0, setupText: documents[tab.setupFile]?.text };
    if (replaced) await history.supersede(replaced);
    return outcome;
  }

  return {
    activity,
    target,
    advance,
    occupy,
    offerRelaunchAfter,
    run,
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

function nameOf({ buffer, scalar }: Cell, { outcome }: Tab): string {
  const layout = outcome?.result.output?.buffers.find(({ name }) => name === buffer)?.layout;
  return buffer + (layout ? slotAt(layout, scalar).path : '');
}

/** A pass that has since been removed stops nothing. */
function stoppingOf({ stopAfter }: Tab, { setup }: Kernel): Kernel['setup'] | undefined {
  const isShort = stopAfter !== undefined && stopAfter < (setup.passes?.length ?? 0);
  return isShort ? { stopAfter, benchmark: undefined, iterations: undefined } : undefined;
}

function unguarded(kernel: Kernel): Kernel {
  return { ...kernel, setup: { ...kernel.setup, loopLimit: 'off' } };
}

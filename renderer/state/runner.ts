// One thing runs at a time: the kernel of a tab, or cases of the catalog.
import { proxy } from 'comlink';
import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { Kernel } from '@core/kernel/kernel';
import { problemsOf } from '@core/problem';
import { type CaseProgress, type CaseResult, newRun } from '@core/run/record';
import { assembleKernel } from './assemble';
import { useHistory } from './history';
import { usePrompts } from './prompts';
import { engines } from './session';
import type { Outcome, Tab } from './tab';

export interface Activity {
  title: string;
  tab?: Tab;
  startedAt: number;
  /** In cases. */
  done: number;
  total: number;
  current?: CaseProgress;
}

export const useRunner = defineStore('runner', () => {
  const activity = shallowRef<Activity>();
  const [history, prompts] = [useHistory(), usePrompts()];

  function advance(change: Partial<Activity>): void {
    activity.value &&= { ...activity.value, ...change };
  }

  /** Does `work` unless something else is running. */
  async function occupy<Result>(
    start: Pick<Activity, 'title' | 'tab' | 'total'>,
    work: () => Promise<Result>,
  ): Promise<Result | undefined> {
    if (activity.value) return void prompts.tell({ text: `${activity.value.title} is still running.` });
    activity.value = { ...start, startedAt: Date.now(), done: 0 };
    try {
      return await work();
    } finally {
      activity.value = undefined;
    }
  }

  async function runOrAsk(id: string, kernel: Kernel, mayAsk: boolean): Promise<CaseResult> {
    const onProgress = proxy((current: CaseProgress) => advance({ current }));
    const result = await engines.running.use((engine) => engine.run(id, kernel, onProgress));
    const obstacle = result.problems.find(({ kind }) => kind === 'unguardable');
    const isLifted =
      obstacle &&
      mayAsk &&
      (await prompts.ask('Run without the loop guard?', obstacle.message, 'Run Unguarded'));
    return isLifted
      ? runOrAsk(id, { ...kernel, setup: { ...kernel.setup, loopLimit: 'off' } }, false)
      : result;
  }

  async function run(tab: Tab, { isAutomatic = false } = {}): Promise<Outcome | undefined> {
    const replaced = isAutomatic && tab.outcome?.isAutomatic ? tab.outcome.header.id : undefined;
    const title = tab.origin.kind === 'catalog' && tab.isEdited ? `${tab.caseId}, edited` : tab.caseId;
    const outcome = await occupy({ title, tab, total: 1 }, async () => {
      const { documents } = tab;
      const kernel = await assembleKernel(tab).catch((error: unknown) => {
        tab.diagnostics = problemsOf(error);
        throw error;
      });
      const header = newRun(title, await engines.running.use((engine) => engine.adapter()));
      const found = await runOrAsk(tab.caseId, kernel, !isAutomatic);
      const result = { ...found, problems: tab.locate(found.problems, kernel, documents) };
      return { header, result, isAutomatic, documents: { ...tab.documents, ...documents } };
    });
    if (!outcome) return undefined;
    tab.show(outcome);
    tab.lastRun = undefined;
    await history.record(outcome.header, [outcome.result]);
    if (tab.outcome?.header === outcome.header) tab.lastRun = { run: outcome.header.id, position: 0 };
    if (replaced) await history.forget(replaced);
    return outcome;
  }

  return { activity, advance, occupy, run, cancel: (): void => engines.running.stop() };
});

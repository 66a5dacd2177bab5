import { refThrottled } from '@vueuse/core';
import { proxy } from 'comlink';
import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { selectCases, weightOf } from '@core/catalog/catalog';
import type { CatalogCase } from '@core/catalog/suite';
import { type KeptCase, measured, type MeasuredCase } from '@core/history/history';
import { type CaseProgress, type CaseResult, newRun } from '@core/record/record';
import { call } from '../host/api';
import { useHistory } from './history';
import { useRunner } from './runner';
import { engines, useSession } from './session';
import { Tab } from './tab';
import { useTabs } from './tabs';

const REPAINT_MILLISECONDS = 100;
const MOST_REMEMBERED_RUNS = 30;

export const useCatalog = defineStore('catalog', () => {
  const [session, runner, history, tabs] = [useSession(), useRunner(), useHistory(), useTabs()];
  const { preferences } = session;

  const cases = computed(() =>
    selectCases([], { full: preferences.fullCatalog, adapter: session.fittedAdapter }),
  );
  const byId = computed(() => new Map(cases.value.map((entry) => [entry.id, entry])));
  /** By id. A sweep adds thousands a second, so views hear of them in batches. */
  const kept = new Map<string, KeptCase>();
  const changes = shallowRef(0);
  const repaints = refThrottled(changes, REPAINT_MILLISECONDS);
  const latest = computed(() => (void repaints.value, { get: (id: string) => kept.get(id) }));

  function note(run: string, first: number, summaries: MeasuredCase[]): void {
    summaries.forEach((entry, index) => kept.set(entry.id, { ...entry, run, position: first + index }));
    changes.value++;
  }

  function remember(run: string): void {
    preferences.catalogRuns = [...preferences.catalogRuns, run].slice(-MOST_REMEMBERED_RUNS);
  }

  async function recall(): Promise<void> {
    for (const run of preferences.catalogRuns) {
      // It may have been deleted since.
      const stored = await call('readRun', { run }).catch(() => undefined);
      if (stored && stored.adapter.name === session.fittedAdapter?.name) note(run, 0, stored.cases);
    }
  }

  async function run(title: string, chosen: CatalogCase[]): Promise<void> {
    const whole = chosen.reduce((total, entry) => total + weightOf(entry), 0);
    await runner.occupy({ title, total: chosen.length }, async () => {
      const header = newRun(title, await session.adapterFor(session.device, preferences.referenceSize), {
        planned: chosen.length,
      });
      let [done, weight] = [0, 0];
      const record = async (results: CaseResult[]): Promise<void> => {
        runner.offerRelaunchAfter(results);
        await history.record(header, results);
        if (done === 0) remember(header.id);
        note(header.id, done, results.map(measured));
        for (const end = done + results.length; done < end; done++) weight += weightOf(chosen[done]);
        runner.advance({ done, share: weight / whole, current: undefined });
      };
      const listener = proxy({
        progress: (current: CaseProgress) => runner.advance({ current }),
        results: record,
      });
      const ids = chosen.map(({ id }) => id);
      await engines.running.use((engine) =>
        engine.runCatalog(ids, { task: 'catalog', on: runner.target }, listener),
      );
    });
  }

  /** Shows the case's last result, or runs it if none with values was kept. */
  async function open(entry: CatalogCase): Promise<void> {
    const edited = tabs.all.find(
      (tab) => tab.origin.kind === 'catalog' && tab.caseId === entry.id && tab.isEdited,
    );
    if (edited) return tabs.activate(edited);
    const tab = Tab.of({ kind: 'catalog', caseId: entry.id }, entry.kernel());
    tabs.preview(tab);
    const last = kept.get(entry.id);
    const stored = last && (await history.readCase(last.run, last.position).catch(() => undefined));
    if (last && stored && isShrunk(stored.result)) return history.openCase(last.run, last.position);
    if (last && stored) tab.restore(stored, { run: last.run, position: last.position });
    const { output, litmus, timing } = stored?.result ?? {};
    const isWorthRunning = !stored || (stored.result.verdict === 'pass' && !output && !litmus && !timing);
    if (isWorthRunning && !runner.activity) await runTab(tab);
  }

  /** An unedited case is the catalog's own, so its verdict counts there. */
  async function runTab(tab: Tab): Promise<void> {
    const isOwnCase = tab.origin.kind === 'catalog' && !tab.isEdited;
    const outcome = await runner.run(tab, { task: isOwnCase ? 'catalog' : 'run' });
    if (!isOwnCase || !outcome) return;
    remember(outcome.header.id);
    note(outcome.header.id, 0, [measured(outcome.result)]);
    if (isShrunk(outcome.result) && tab === tabs.active) await history.openCase(outcome.header.id, 0);
  }

  return { cases, byId, latest, recall, run, open, runTab };
});

/** Its kernel is then no longer the catalog's, and it is the one to look at. */
function isShrunk({ problems }: CaseResult): boolean {
  return problems.some(({ kind }) => kind === 'shrunk');
}

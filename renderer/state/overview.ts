// Many cases at once: a part of the catalog, or a stored run. It shows while no tab is active.
import { computedAsync } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import type { CatalogCase } from '@core/catalog/suite';
import { isThroughputCase, type Rates, ratesOf } from '@core/run/rates';
import type { Run } from '@core/run/record';
import { call } from '../host/api';
import type { OverviewCase } from '../views/overview/overview-case';
import { type KeptCase, useCatalog } from './catalog';
import { useHistory } from './history';
import { useTabs } from './tabs';

export interface CatalogPart {
  title: string;
  description: string;
  cases: CatalogCase[];
}

export const useOverview = defineStore('overview', () => {
  const [catalog, history, tabs] = [useCatalog(), useHistory(), useTabs()];
  const subject = shallowRef<{ part: CatalogPart; run?: undefined } | { run: Run; part?: undefined }>();

  const cases = computed((): OverviewCase[] => {
    const { part, run } = subject.value ?? {};
    return run?.cases ?? part?.cases.map(({ id }) => catalog.latest.get(id) ?? { id }) ?? [];
  });

  /** Read from the store, as a summary has no figures. */
  const timed = computed((earlier?: KeptCase[]): KeptCase[] => {
    const { run } = subject.value ?? {};
    const found = cases.value.flatMap((entry, position) => {
      if (!isThroughputCase(entry.id)) return [];
      return run ? { ...run.cases[position], run: run.id, position } : (catalog.latest.get(entry.id) ?? []);
    });
    return JSON.stringify(found) === JSON.stringify(earlier) ? (earlier ?? []) : found;
  });
  const rates = computedAsync(
    async (): Promise<Rates> =>
      ratesOf(await Promise.all(timed.value.map(({ run, position }) => call('readCase', { run, position })))),
    {},
  );

  function showPart(part: CatalogPart): void {
    subject.value = { part };
    tabs.activate(undefined);
  }

  /** A run of one case needs no overview. */
  async function showRun(id: string): Promise<void> {
    const run = await call('readRun', { run: id });
    if (run.cases.length === 1) return history.openCase(id, 0);
    subject.value = { run };
    tabs.activate(undefined);
  }

  async function open(position: number): Promise<void> {
    const { part, run } = subject.value ?? {};
    if (part) await catalog.open(part.cases[position]);
    if (run) await history.openCase(run.id, position);
  }

  return { subject, cases, rates, showPart, showRun, open };
});

// The view of many cases or runs at once. It shows while no tab is active.
import { defineStore } from 'pinia';
import { shallowRef, watch } from 'vue';
import type { FullComparison } from '@core/history/comparison/captures/captures';
import type { Run, TrendPoint } from '@core/history/history';
import type { TestRef } from '@core/record/identity';
import type { CatalogCase } from '@core/surface/window';
import { useCaptures } from '../capture/captures';
import { call } from '../host/api';
import { useHistory } from './history';
import { useTabs } from './tabs';

export interface CatalogPart {
  title: string;
  description: string;
  cases: CatalogCase[];
}

export interface Trend {
  kind: 'trend';
  test: TestRef & { path?: string };
  points: TrendPoint[];
}

export type Subject =
  | { kind: 'part'; part: CatalogPart }
  | { kind: 'run'; run: Run }
  /** The form that starts a capture, and the latest that it started. */
  | { kind: 'capture' }
  | { kind: 'comparison'; comparison: FullComparison; caseId?: string }
  | { kind: 'matrix'; runs: Run[] }
  | Trend;

export const useOverview = defineStore('overview', () => {
  const history = useHistory();
  const tabs = useTabs();
  const subject = shallowRef<Subject>();
  let sources: string[] = [];

  watch(
    () => history.deleted,
    (ids) => ids.some((id) => sources.includes(id)) && (subject.value = undefined),
  );

  /** Deleting any of `runs` closes the view. */
  function show(shown: Subject, runs: string[]): void {
    subject.value = shown;
    sources = runs;
    tabs.activate(undefined);
  }

  const read = (run: string): Promise<Run> => call('readRun', { run });

  function showPart(part: CatalogPart): void {
    show({ kind: 'part', part }, []);
  }

  function showCapture(): void {
    show({ kind: 'capture' }, []);
  }

  /** A run of one case needs no overview, unless it is a capture, which may have left others out. */
  async function showRun(id: string): Promise<void> {
    if (id === useCaptures().status?.run) return showCapture();
    const run = await read(id);
    if (run.cases.length === 1 && !run.capture) await history.openCase(id, 0);
    else show({ kind: 'run', run }, [id]);
  }

  async function showComparison(before: string, after: string, caseId?: string): Promise<void> {
    const comparison = await call('compareRuns', { before, after });
    show({ kind: 'comparison', comparison, caseId }, [before, after]);
  }

  async function showMatrix(ids: string[]): Promise<void> {
    show({ kind: 'matrix', runs: await Promise.all(ids.map(read)) }, ids);
  }

  async function showTrend({ id, identity }: TestRef, path?: string): Promise<void> {
    const test = { id, identity, path };
    const points = await call('readTrend', test);
    show(
      { kind: 'trend', test, points },
      points.map(({ run }) => run),
    );
  }

  return { subject, showPart, showCapture, showRun, showComparison, showMatrix, showTrend };
});

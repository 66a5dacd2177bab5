// Compares two stored runs. Captures need their events for that, and other runs only their summaries.
import { runBefore } from '@core/history/baseline';
import { compareCaptures, type FullComparison } from '@core/history/comparison/captures/captures';
import type { ComparedCapture } from '@core/history/comparison/captures/steps';
import { compareRuns } from '@core/history/comparison/runs';
import type { Run } from '@core/history/history';
import { deviceKeyOf } from '@core/surface/main';
import { StoredCapture } from '../capture/stored-capture';
import type { RunStore } from './run-store';

export function compareStored(
  store: RunStore,
  before: string,
  after: string,
  threshold?: number,
): FullComparison {
  const earlier = store.read(before);
  const later = store.read(after);
  if (!earlier.capture || !later.capture) return compareRuns(earlier, later, threshold);
  return compareCaptures([compared(store, earlier), compared(store, later)], threshold);
}

/** Finds the run before: of its test if it has only one, and else of its title. */
export function baselineOf(store: RunStore, id: string): string | undefined {
  const run = store.read(id);
  const { createdAt, adapter, options, cases, capture } = run;
  const ofItsTest = cases.length === 1 && !capture ? store.tests.trend(cases[0]) : [];
  const own = { ...cases.at(0), createdAt, device: deviceKeyOf(adapter.name), isRerun: options?.isRerun };
  return runBefore(own, [...ofItsTest, ...store.tests.alike(run)])?.run;
}

function compared(store: RunStore, run: Run): ComparedCapture {
  const capture = new StoredCapture(store, run.id);
  return {
    run,
    log: capture.log,
    readDispatch: (number) => capture.readDispatch(number),
    readContents: (hash) => capture.readContents(hash),
  };
}

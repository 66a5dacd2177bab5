import { createHash } from 'node:crypto';
import { onTestFinished } from 'vitest';
import type { Setup } from '@core/kernel/setup';
import { type CaseResult, newRun, type RunHeader } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import { RunStore } from '@main/store/run-store';
import { folderWith } from './folder';
import { fixtureKernel } from './kernels';
import { performOnReference } from './reference';

/** A real database, which lasts as long as the test. */
export function openStore(folder = folderWith()) {
  const store = new RunStore(folder);
  onTestFinished(() => store.close());
  return store;
}

/** A real result: triple.wgsl on the reference. */
export const tripled = (setup: Setup = {}) =>
  performOnReference(fixtureKernel('examples/triple.wgsl', { elements: 64, fill: 'iota', ...setup }));

/** Stores a run, and gives its id. */
export function keep(store: RunStore, cases: CaseResult[], changes: Partial<RunHeader> = {}) {
  const header = { ...newRun(cases[0].id, referenceAdapter()), ...changes };
  store.append(header, cases);
  return header.id;
}

export const digestOfFile = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

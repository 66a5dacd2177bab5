// `profile --run RUN` with no dispatch: where a capture's GPU time goes, by kernel and by frame.
import {
  costByFrame,
  costByKernel,
  describeClock,
  describeFrames,
  describeTime,
  describeTotals,
  slowWork,
  transfersOf,
  untimedIn,
} from '@core/present/cost';
import type { Cost } from '@core/record/cost';
import type { EventLog } from '@core/record/events';
import { type Gpus, measureCost } from '@core/surface/cli';
import { formatCount, formatDuration, formatPercent, formatTable, plural } from '@core/wording';
import { StoredCapture } from '@main/capture/stored-capture';
import { writeWhole } from '@main/files/disk';
import { dawnGpus } from '@main/machine/gpus';
import { renderReport } from '@main/report/report';
import { problemJson } from '@main/run/json';
import type { RunStore } from '@main/store/run-store';
import { printJson, type RecordFlags } from './command';
import { withStore } from './stored';
import { printable, problemText, styled } from './text';

const MOST_KERNELS = 30;

export async function measureAndKeep(
  store: RunStore,
  run: string,
  gpus: Gpus,
  loopLimit?: number | 'off',
): Promise<{ log: EventLog; cost: Cost }> {
  const { source } = new StoredCapture(store, run);
  const cost = await measureCost(await gpus.standard(), source, { loopLimit });
  store.saveCost(run, cost);
  return { log: source.log, cost };
}

export function printCost(name: string, flags: RecordFlags & { loopLimit?: number | 'off' }): Promise<void> {
  return withStore(async (store) => {
    const run = store.search.resolve(name);
    const { log, cost } = await measureAndKeep(store, run, dawnGpus(flags), flags.loopLimit);
    if (flags.report) await writeWhole(flags.report, await renderReport(store, [run]));
    if (flags.json) printJson(costJson(run, log, cost));
    else console.log(costText(run, log, cost));
  });
}

function costJson(run: string, log: EventLog, cost: Cost): object {
  const { adapter, clock, notes } = cost;
  return {
    run,
    adapter,
    clock,
    kernels: costByKernel(log, cost),
    frames: costByFrame(log, cost),
    untimed: untimedIn(log.events, cost).length,
    ...transfersOf(log),
    findings: slowWork(log, cost).map((problem) => problemJson(problem)),
    notes,
  };
}

function costText(run: string, log: EventLog, cost: Cost): string {
  const kernels = costByKernel(log, cost);
  const rows = kernels
    .slice(0, MOST_KERNELS)
    .map(({ name, dispatches, untimed, nanoseconds, share }) => [
      printable(name),
      formatCount(dispatches),
      describeTime({ nanoseconds, untimed }),
      formatPercent(share),
      formatDuration(nanoseconds / dispatches),
    ]);
  const costliest = kernels.at(0);
  return [
    formatTable([['kernel', 'dispatches', 'GPU time', 'share', 'mean'], ...rows]),
    kernels.length > MOST_KERNELS &&
      `… and ${plural(kernels.length - MOST_KERNELS, 'more kernel')}, which --json lists.`,
    '',
    `${describeTotals(log, cost)} ${describeFrames(costByFrame(log, cost))}`.trim(),
    printable(describeClock(cost)),
    ...cost.notes.map((note) => `${styled('yellow', 'note')}: ${printable(note)}`),
    ...slowWork(log, cost).map((problem) => problemText(problem)),
    costliest &&
      `For ${printable(costliest.name)} line by line: lanescope profile --run ${run} ${costliest.slowest}`,
  ]
    .filter((line) => typeof line === 'string')
    .join('\n');
}

// The commands on stored runs share these helpers.
import { InvalidArgumentError, Option } from 'commander';
import { describeMeasure } from '@core/history/comparison/times';
import { startOfDay } from '@core/history/days';
import { describeDropped, type Dropped, type KeptCase } from '@core/history/history';
import { dataFolder } from '@main/machine/home';
import { RunStore } from '@main/store/run-store';
import { whyNoSqlite } from '@main/store/sqlite';
import { CASE_INDENT, printable } from './text';
import { outputFile } from './output-file';

export const RUN_HELP = 'an id or its start, a name, "latest" or "latest~N"';
export const RERUN = 'rerun of stored sources';

const UNITS = ['', 'k', 'm', 'g', 't'];

export async function withStore<Result>(
  work: (store: RunStore) => Result | Promise<Result>,
): Promise<Result> {
  const store = new RunStore(dataFolder());
  try {
    return await work(store);
  } finally {
    store.close();
  }
}

/** Opens the store if it can. Kernels run without one, but a report is made from it. */
export function storeIfAny({ report }: { report?: string }): RunStore | undefined {
  const obstacle = report === undefined && whyNoSqlite();
  if (!obstacle) return new RunStore(dataFolder());
  console.error(obstacle);
  return undefined;
}

/** Gives the words that end a command's last line and name the stored run. */
export function keptAs(run: { id: string } | undefined): string {
  return run ? ` Kept as run ${run.id}.` : '';
}

export function resolveRuns({ search }: RunStore, names: string[]): string[] {
  return [...new Set(names.map((name) => search.resolve(name)))];
}

export function reportOption(subject: string): Option {
  return new Option('--report <file.html>', `write a report of ${subject}`).argParser(
    outputFile('an HTML report'),
  );
}

export function tellDropped(dropped: Dropped | undefined): void {
  if (dropped) console.error(printable(describeDropped(dropped)));
}

/** Gives a benchmark's median and quartiles, for each value if it has a sweep. */
export function timeLines({ measure, points }: Pick<KeptCase, 'measure' | 'points'>): string[] {
  const times = points?.map(
    (point) => `${point.label}: ${point.measure ? describeMeasure(point.measure) : point.verdict}`,
  );
  return (times ?? (measure?.spread ? [describeMeasure(measure)] : [])).map(
    (text) => CASE_INDENT + printable(text),
  );
}

export function localTime(iso: string): string {
  return new Date(iso).toLocaleString('sv-SE');
}

export function parseDay(text: string, daysLater = 0): string {
  const start = startOfDay(text, daysLater);
  if (start) return start;
  throw new InvalidArgumentError('Expected a day such as 2026-03-31.');
}

export function parseSize(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])i?)?b?$/.exec(text.trim().toLowerCase()) ?? [];
  const bytes = Math.round(Number(amount) * 1024 ** UNITS.indexOf(unit));
  if (Number.isSafeInteger(bytes) && bytes >= 2 ** 20) return bytes;
  throw new InvalidArgumentError('Expected a size of 1MiB or more, such as 500MiB or 2GiB.');
}

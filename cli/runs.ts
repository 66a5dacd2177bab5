import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { compareIds } from '@core/history/comparison/matrix';
import { describeMeasure } from '@core/history/comparison/times';
import {
  describeStandIns,
  type Run,
  type RunFilter,
  type RunListing,
  type TrendPoint,
} from '@core/history/history';
import { trendRowsOf, untitledWorkOf } from '@core/history/trend';
import { refuse } from '@core/problem';
import { localIdentityOf, type TestRef, variantOf, withoutVariant } from '@core/record/identity';
import { describeShortfall } from '@core/surface/cli';
import { describeCounts, totalOf, VERDICTS } from '@core/verdict';
import { writeWhole } from '@main/files/disk';
import { identityOf } from '@main/files/identity';
import { renderTrend } from '@main/report/report';
import type { RunStore } from '@main/store/run-store';
import { count, jsonOption, type OutputFlags, printJson } from './command';
import { runJson } from './json';
import { localTime, parseDay, reportOption, RERUN, RUN_HELP, timeLines, withStore } from './stored';
import { adapterLine, caseLine, printable, styled, verdictText } from './text';

const MOST_LISTED_VARIANTS = 20;

interface RunsFlags extends OutputFlags, Omit<RunFilter, 'text' | 'before'> {
  search?: string;
  until?: string;
  limit: number;
}

export const runsCommand: Command = new Command('runs')
  .description('list the stored runs, or the cases of one')
  .argument('[run]', RUN_HELP)
  .option('--search <words>', 'each is in the title, name, note, adapter or a case')
  .option('--case <text>', 'in the id of a case, or the name of its kernel')
  .option('--adapter <text>', "in the adapter's name")
  .addOption(new Option('--verdict <verdict>', 'of a case; with --case, of that one').choices(VERDICTS))
  .option('--since <day>', 'on this day or later, as YYYY-MM-DD', (text) => parseDay(text))
  .option('--until <day>', 'on this day or earlier', (text) => parseDay(text, 1))
  .option('--pinned', 'only pinned runs')
  .option('--limit <n>', 'how many to list, the newest first', count, 50)
  .addOption(jsonOption())
  .action((name: string | undefined, { limit, json, search, until, ...filter }: RunsFlags) =>
    withStore((store) => {
      if (name !== undefined) return printRun(store.read(store.search.resolve(name)), json);
      const runs = store.search.list({ ...filter, text: search, before: until }, limit);
      const isEmpty = runs.length === 0 && store.search.list({}, 1).length === 0;
      if (json) printJson({ runs });
      else if (isEmpty) console.log('No runs yet. "lanescope run FILE" makes one.');
      else console.log(runs.map(runLine).join('\n') || 'No run matches.');
    }),
  );

export const trendCommand: Command = new Command('trend')
  .description("list a case's verdicts and times across runs")
  .argument('<case>', "a kernel's file, or the id of a case")
  .addOption(reportOption('the trend'))
  .addOption(jsonOption())
  .action((id: string, { json, report }: OutputFlags & { report?: string }) =>
    withStore(async (store) => {
      const path = fileNamedBy(id);
      const test = { id, identity: path === undefined ? undefined : identityOf(path) };
      const points = path === undefined ? trendByName(store, id) : trendOfFile(store, test, path);
      const sweep = describeSweep(store, test);
      const none = path === undefined ? `No run has a case "${id}".` : `No run is of the file ${id}.`;
      if (points.length === 0) refuse(sweep ?? `${none} "lanescope runs RUN" lists a run's cases.`);
      if (sweep) console.error(printable(sweep));
      if (report) await writeWhole(report, await renderTrend(store, points[points.length - 1].id, points));
      if (json) printJson({ cases: points });
      else console.log(trendLines(points).join('\n'));
    }),
  );

/** The values of a sweep may follow the file's name. A folder is no test, though a catalog id may name one. */
function fileNamedBy(id: string): string | undefined {
  const path = resolve(withoutVariant(id));
  return existsSync(path) && statSync(path).isFile() ? path : undefined;
}

function trendOfFile({ tests }: RunStore, test: TestRef, path: string): TrendPoint[] {
  const points = tests.trend(test, path);
  // Lanescope 0.1.0 knew a file by its path with no links followed.
  return points.length > 0 ? points : tests.trend({ ...test, identity: localIdentityOf(path) }, path);
}

function trendByName({ tests }: RunStore, id: string): TrendPoint[] {
  const [latest = { id }, ...others] = tests.named(id);
  if (others.some(({ identity }) => identity))
    console.error('Several files have that name. This is the one that ran last. For another, give its path.');
  return tests.trend(latest);
}

function describeSweep({ tests }: RunStore, test: TestRef): string | undefined {
  const { id } = test;
  const variants = variantOf(id) ? [] : tests.variants(test);
  if (variants.length === 0) return undefined;
  const ids = variants.sort(compareIds).map((variant) => `'${id}${variant}'`);
  const rest = ids.length > MOST_LISTED_VARIANTS ? ` and ${ids.length - MOST_LISTED_VARIANTS} more` : '';
  return `Each combination of ${id} has a trend of its own. Name one: ${ids.slice(0, MOST_LISTED_VARIANTS).join(', ')}${rest}.`;
}

function printRun(run: Run, json: boolean | undefined): void {
  const { name, note, pinned, planned, droppedAt, cases } = run;
  if (json) return printJson({ ...runJson(run, cases), name, note, pinned, planned, droppedAt });
  const remarks = [
    name,
    note,
    run.options?.isRerun ? `A ${RERUN}.` : '',
    describeShortfall(planned, cases.length) ?? '',
  ]
    .filter(Boolean)
    .map(printable);
  console.log(
    [
      adapterLine(run.adapter),
      ...remarks,
      ...cases.flatMap((entry) => [caseLine(entry), ...timeLines(entry)]),
    ].join('\n'),
  );
}

function runLine(run: RunListing): string {
  const { id, createdAt, verdict, name, title, adapter, counts, planned, pinned, droppedAt } = run;
  const details = [
    `${describeCounts(counts) || 'No cases'} on ${adapter.name}`,
    describeStandIns(run.standIns),
    untitledWorkOf(run),
    describeShortfall(planned, totalOf(counts)),
    run.options?.isRerun && RERUN,
    pinned && 'pinned',
    droppedAt && 'outputs dropped',
  ];
  const label = printable(name ? `${name} (${title})` : title);
  const rest = styled('gray', printable(details.filter(Boolean).join('; ')));
  return `${id}  ${localTime(createdAt)}  ${verdictText(verdict)} ${label}  ${rest}`;
}

function trendLines(points: TrendPoint[]): string[] {
  const rows = trendRowsOf(points);
  const width = Math.max(...rows.map(({ work }) => work.length));
  return rows.map(({ run, createdAt, verdict, work, measure, adapter, mark }) => {
    const time = (measure ? describeMeasure(measure) : '').padEnd(32);
    const rest = [styled('gray', printable(adapter)), mark === 'rerun' ? RERUN : mark]
      .filter(Boolean)
      .join('  ');
    return `${run}  ${localTime(createdAt)}  ${verdictText(verdict)} ${printable(work.padEnd(width))}  ${time} ${rest}`;
  });
}

import { Command, InvalidArgumentError } from 'commander';
import { describeCaptures } from '@core/history/comparison/captures/wording';
import { CHANGE_LABELS } from '@core/history/comparison/changes';
import type { FullComparison } from '@core/history/comparison/captures/captures';
import {
  type CaseChange,
  changedFacts,
  describeChanges,
  describeTimes,
  isNews,
  labelOfCase,
  withoutRepeats,
} from '@core/history/comparison/runs';
import { describePoint } from '@core/history/comparison/sweeps';
import { diffLines, listChangedFiles, pairTexts } from '@core/history/comparison/texts';
import { THRESHOLDS } from '@core/history/comparison/times';
import { compareValues } from '@core/history/comparison/values';
import { labelOfRun } from '@core/history/history';
import { refuse } from '@core/problem';
import { EXIT_STATUS } from '@core/surface/cli';
import { plural } from '@core/wording';
import { writeWhole } from '@main/files/disk';
import { renderComparison } from '@main/report/report';
import { baselineOf, compareStored } from '@main/store/compare-stored';
import type { RunStore } from '@main/store/run-store';
import { jsonOption, printJson, type RecordFlags } from './command';
import { profileChangeLines } from './profile-text';
import { localTime, reportOption, RERUN, RUN_HELP, withStore } from './stored';
import { printable, styled } from './text';

const MOST_LISTED_CASES = 200;
const MOST_DETAILED_CASES = 10;
const MOST_DIFF_LINES = 60;
const INDENT = ' '.repeat(16);
const LINE_STYLES = { ' ': 'gray', '-': 'red', '+': 'green' } as const;

export const compareCommand: Command = new Command('compare')
  .description('compare two runs; exits with 1 if a case broke, or got slower on the same adapter')
  .argument('<before>', RUN_HELP)
  .argument('[after]', 'the same (default: "latest"); "compare latest" takes the run before of the same test')
  .option(
    '--threshold <percent>',
    `the least change in time that counts (default: ${100 * THRESHOLDS.hardware}, or ${100 * THRESHOLDS.software} in software)`,
    parsePercent,
  )
  .addOption(reportOption('the comparison'))
  .addOption(jsonOption())
  .action(
    (
      first: string,
      second: string | undefined,
      { threshold, report, json }: RecordFlags & { threshold?: number },
    ) =>
      withStore(async (store) => {
        const [before, after] = runsNamed(store, first, second);
        const comparison = compareStored(store, before, after, threshold);
        if (report) await writeWhole(report, await renderComparison(store, comparison));
        if (json) printJson(comparisonJson(comparison));
        else console.log(comparisonLines(store, comparison).join('\n'));
        process.exitCode = statusOf(comparison);
      }),
  );

function runsNamed(store: RunStore, first: string, second: string | undefined): string[] {
  const [before, after] = [first, second ?? 'latest'].map((name) => store.search.resolve(name));
  if (second !== undefined || !/^latest(~0+)?$/i.test(first.trim())) return [before, after];
  const advice = 'Name two runs, as in "lanescope compare latest~1 latest".';
  return [baselineOf(store, after) ?? refuse(`Run ${after} is the first of its kind. ${advice}`), after];
}

function statusOf({ regressions, isUnfinished }: FullComparison): number {
  if (regressions > 0) return EXIT_STATUS.failed;
  return isUnfinished ? EXIT_STATUS.incomplete : EXIT_STATUS.ok;
}

function parsePercent(text: string): number {
  const percent = Number(text.trim().replace(/%$/, '') || NaN);
  if (percent >= 0 && Number.isFinite(percent)) return percent / 100;
  throw new InvalidArgumentError('Expected a percentage, such as 5.');
}

function comparisonJson(comparison: FullComparison): object {
  const { before, after, regressions, isUnfinished, cases, captures } = comparison;
  const judged = cases.map((entry) => ({ ...entry, verdict: (entry.after ?? entry.before)?.verdict }));
  return { before: before.id, after: after.id, regressions, isUnfinished, cases: judged, captures };
}

function comparisonLines(store: RunStore, comparison: FullComparison): string[] {
  const { before, after, cases, regressions } = comparison;
  const runs = Object.entries({ before, after }).map(([side, run]) =>
    printable(
      `${side.padEnd(6)} ${run.id}  ${localTime(run.createdAt)}  ${labelOfRun(run)} on ${run.adapter.name}${run.options?.isRerun ? `; ${RERUN}` : ''}`,
    ),
  );
  const changed = cases.filter((entry) => isNews(entry) || cases.length === 1);
  const listed = withoutRepeats(changed).slice(0, MOST_LISTED_CASES);
  const lines = listed.flatMap((entry, index) => [
    ...changeLines(entry),
    ...(index < MOST_DETAILED_CASES ? detailLines(store, entry) : []),
  ]);
  return [
    ...runs,
    ...changedFacts(comparison).map((fact) => styled('gray', printable(fact.join(': ')))),
    ...captureLines(comparison),
    ...lines,
    ...(changed.length > listed.length ? [`… --json lists all ${changed.length}.`] : []),
    `${describeChanges(comparison)}. ${plural(regressions, 'regression')}.`,
  ];
}

function captureLines({ captures }: FullComparison): string[] {
  return (captures ? describeCaptures(captures) : []).flatMap(({ label, text, notes = [], isRegression }) => [
    styled(isRegression ? 'red' : 'bold', label.padEnd(INDENT.length)) + printable(text),
    ...notes.map((note) => INDENT + printable(note)),
  ]);
}

function changeLines(entry: CaseChange): string[] {
  const { change, isRegression, before, after, note, points } = entry;
  const label = styled(isRegression ? 'red' : 'bold', CHANGE_LABELS[change].padEnd(INDENT.length));
  const verdicts = [...new Set([before?.verdict, after?.verdict])].filter(Boolean).join(' → ');
  const times = points?.map(describePoint) ?? [describeTimes(entry)];
  const details = [before?.summary !== after?.summary && after?.summary, note, ...times];
  return [
    `${label}${printable(labelOfCase(entry))}  ${verdicts}`,
    ...details.flatMap((text) => (text ? INDENT + printable(text) : [])),
  ];
}

function detailLines(store: RunStore, { before, after }: CaseChange): string[] {
  if (!before || !after) return [];
  const [old, current] = [before, after].map(({ run, position }) => store.readCase(run, position));
  const values = compareValues(old, current) ?? [];
  const pairs = pairTexts(old, current);
  const files = listChangedFiles(pairs);
  const texts = pairs.flatMap((pair) =>
    diffLines(pair).map(({ sign, line, text }) => {
      const file = sign === '-' ? pair.oldFile : pair.file;
      const place = pair.settings === undefined ? `${file}:${String(line).padEnd(4)}` : 'setup';
      return styled(LINE_STYLES[sign], printable(`${place} ${sign} ${text}`));
    }),
  );
  return [
    ...(files ? [printable(`Changed: ${files}`)] : []),
    ...values.map(({ text }) => printable(text)),
    ...(old.profile && current.profile ? profileChangeLines(old.profile, current.profile) : []),
    ...texts.slice(0, MOST_DIFF_LINES),
    ...(texts.length > MOST_DIFF_LINES ? ['… --report shows more of the difference.'] : []),
  ].map((line) => INDENT + line);
}

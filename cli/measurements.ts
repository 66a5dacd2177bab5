// Formats times and litmus counts for a terminal.
import { fastestOf } from '@core/present/sweep';
import { describeThroughput, formatRate } from '@core/present/timing';
import type { CaseResult, Sweep } from '@core/record/record';
import { type LitmusRecord, OUTCOME_CLASSES, type TimeSeries, type Timing } from '@core/surface/cli';
import { formatCount, formatDuration, plural } from '@core/wording';
import { CASE_INDENT, printable } from './text';

const BAR_COLUMNS = 32;

/** Gives one line on what a case measured, and with `inDetail`, its tables too. */
export function measurementLines({ timing, sweep, litmus }: CaseResult, inDetail: boolean): string[] {
  return [
    ...(timing && inDetail ? timingTable(timing) : []),
    ...(sweep ? sweepTable(sweep) : []),
    ...(timing && !sweep && (timing.elementsPerSecond ?? timing.bytesPerSecond)
      ? [describeThroughput(timing)]
      : []),
    ...(litmus && inDetail ? histogram(litmus) : []),
    ...(litmus ? litmusLines(litmus) : []),
  ].map((line) => CASE_INDENT + printable(line));
}

/** The first column is aligned to the left, the last is left as it is, and the others to the right. */
export function table(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const aligned = (cell: string, column: number): string =>
    column === 0 || column === widths.length - 1
      ? cell.padEnd(widths[column])
      : cell.padStart(widths[column]);
  return rows.map((row) => row.map(aligned).join('  ').trimEnd());
}

function timingTable({ passes, total }: Timing): string[] {
  const row = ({ label, statistics, samples }: TimeSeries): string[] => [
    label,
    ...(['median', 'min', 'lowerQuartile', 'upperQuartile', 'max'] as const).map((name) =>
      statistics ? formatDuration(statistics[name]) : '-',
    ),
    plural(samples.length, 'sample'),
  ];
  const series = passes.length > 1 ? [...passes, total] : passes;
  return table([['pass', 'median', 'min', '25%', '75%', 'max', ''], ...series.map(row)]);
}

function sweepTable(sweep: Sweep): string[] {
  const fastest = fastestOf(sweep);
  return table(
    sweep.points.map((point) => {
      const { value, verdict, summary, timing } = point;
      const outcome = timing && verdict !== 'fail' ? describeThroughput(timing) : summary;
      return [`${sweep.override}=${value}`, verdict, point === fastest ? `${outcome}  (fastest)` : outcome];
    }),
  );
}

/** Bars are on a log scale, as the outcomes that matter are rare. */
function histogram({ outcomes, instances }: LitmusRecord): string[] {
  const bar = (count: number): string =>
    '#'.repeat(Math.ceil((BAR_COLUMNS * Math.log1p(count)) / Math.log1p(instances)));
  return table(
    outcomes.map(({ label, class: kind, count }) => [label, kind, formatCount(count), bar(count)]),
  );
}

function litmusLines({ counts, instancesPerSecond, tuning }: LitmusRecord): string[] {
  const tally = OUTCOME_CLASSES.map((kind) => `${formatCount(counts[kind])} ${kind}`).join(', ');
  const lines = [instancesPerSecond ? `${tally}; ${formatRate(instancesPerSecond)} instances/s` : tally];
  if (!tuning?.trials.length) return lines;
  const plain = tuning.trials[0];
  const best = tuning.trials[tuning.best];
  const settings = Object.entries(best.stress).map(([name, value]) => `${name}=${value}`);
  const gain = `${formatRate(plain.sightingsPerSecond)} to ${formatRate(best.sightingsPerSecond)} sightings/s`;
  return [...lines, `${plural(tuning.trials.length, 'trial')} went from ${gain}, with ${settings.join(' ')}`];
}

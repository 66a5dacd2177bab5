// Formats results for a terminal.
import { styleText } from 'node:util';
import { formatValue } from '@core/data/format';
import { Scalars } from '@core/data/scalars';
import { firstScalarOf, mainSeriesOf } from '@core/data/series';
import { describeLocation, type Place, type Problem } from '@core/problem';
import { listNeeds } from '@core/record/needs';
import type { BufferRecord, CaseResult, CaseSummary, Output, PassRecord } from '@core/record/record';
import {
  type AdapterInfo,
  describeSubgroupSizes,
  isFinding,
  LINE_BREAK,
  type Sources,
} from '@core/surface/cli';
import type { Verdict } from '@core/verdict';
import { formatCount, formatDuration, formatTable, plural } from '@core/wording';

type Style = Parameters<typeof styleText>[0];

const VERDICT_STYLES: Record<Verdict, Style> = {
  error: 'magenta',
  fail: 'red',
  allowed: 'yellow',
  pass: 'green',
  unchecked: 'blue',
  skip: 'gray',
};
const SEVERITY_STYLES: Record<Problem['severity'], Style> = { error: 'red', warning: 'yellow', info: 'blue' };

const PREVIEW_SCALARS = 64;
const SCALARS_A_LINE = 8;
const EXCERPT_COLUMNS = 160;

export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** A file's name or text must not be able to send control sequences to the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

export function verdictText(verdict: Verdict): string {
  return styled(VERDICT_STYLES[verdict], verdict.padEnd('unchecked'.length));
}

/** What follows a case's line starts under its id. */
export const CASE_INDENT = ' '.repeat('unchecked '.length);

export function caseLine({ id, verdict, summary }: CaseSummary): string {
  return `${verdictText(verdict)} ${printable(id)}  ${styled('gray', printable(summary))}`;
}

export function needsLines({ needs }: Pick<CaseResult, 'needs'>): string[] {
  return needs ? [`${styled('bold', 'needs')}: ${printable(listNeeds(needs))}`] : [];
}

export function adapterLine(adapter: AdapterInfo): string {
  return `${printable(adapter.name)}${adapter.software ? ' (software adapter)' : ''}, ${describeSubgroupSizes(adapter)}`;
}

export function problemText(problem: Problem, texts: Sources = {}): string {
  const { kind, place, count = 1, related = [], repair, table } = problem;
  const advice = repair ? [`${styled('green', 'repair')}: ${printable(repair)}`] : [];
  if (!isFinding(problem)) return [messageText(problem, texts), ...advice].join('\n');
  const label = styled(
    'gray',
    `[${kind}${problem.isAccepted ? ', accepted' : ''}${count > 1 ? `, ${formatCount(count)} times` : ''}]`,
  );
  const [heading, ...quoted] = messageText(problem, texts).split('\n');
  return [
    `${heading} ${label}`,
    ...quoted,
    ...(table ? [printable(formatTable(table)).replace(/^/gm, '    ')] : []),
    ...related
      .filter((other) => other.place.offset !== place?.offset)
      .map((other) => messageText({ ...other, severity: 'info' }, texts)),
    ...advice,
  ].join('\n');
}

function messageText({ severity, message, place, host }: Problem, texts: Sources): string {
  const location = printable(describeLocation({ place, host }));
  const opening = `${location && `${location}: `}${styled(SEVERITY_STYLES[severity], severity)}`;
  const quoted = place && Object.hasOwn(texts, place.file) ? `\n${excerpt(texts[place.file], place)}` : '';
  return `${opening}: ${printable(message)}${quoted}`;
}

function excerpt(text: string, { line, column, length }: Place): string {
  const start = Math.max(column - 1 - EXCERPT_COLUMNS / 2, 0);
  const shown = (text.split(LINE_BREAK)[line - 1] ?? '').slice(start, start + EXCERPT_COLUMNS);
  const indent = shown.slice(0, column - 1 - start).replace(/[^\t]/gu, ' ');
  const carets = '^'.repeat(Math.max(Math.min(length, shown.length - indent.length), 1));
  const gutter = String(line).padStart(5);
  return `${gutter} | ${printable(shown)}\n${' '.repeat(gutter.length)} | ${indent}${carets}`;
}

export function outputText({ passes, buffers, wallNanoseconds }: Output): string {
  const byClock =
    wallNanoseconds === undefined
      ? []
      : [`${formatDuration(wallNanoseconds)} in all by the host's clock, as this adapter has no timestamps`];
  return [...passes.map(passLine), ...byClock, ...buffers.map(bufferText)].join('\n');
}

function passLine({ label, dispatch, workgroupSize, repeat, lanes, nanoseconds }: PassRecord): string {
  const facts = [
    `${dispatch.join('×')} workgroups of ${workgroupSize.join('×')}`,
    repeat > 1 && `${formatCount(repeat)} times`,
    lanes && `subgroups of ${lanes.subgroupSize}`,
    nanoseconds !== undefined && formatDuration(nanoseconds),
  ];
  return `${styled('bold', printable(label))}: ${facts.filter(Boolean).join(', ')}`;
}

function bufferText({ name, layout, input, after }: BufferRecord): string {
  const series = mainSeriesOf(layout);
  const length = series.dimensions.length > 0 ? `, ${plural(series.count, 'element')}` : '';
  const heading = `${styled('bold', name)}: ${layout.name}${length}, from ${printable(input)}`;
  if (!after) return heading;

  const scalars = new Scalars(layout, after);
  const [first, each] =
    series.dimensions.length > 0 ? [firstScalarOf(series, 0), series.element.scalars] : [0, layout.scalars];
  const total = series.dimensions.length > 0 ? series.count * each : each;
  const values = Array.from({ length: Math.min(total, PREVIEW_SCALARS) }, (_, index) =>
    formatValue(scalars.get(first + index), scalars.kindAt(first + index)),
  );
  const width = Math.max(...values.map((value) => value.length));
  const perLine = each === 1 ? SCALARS_A_LINE : each;
  const lines = [heading];
  for (let start = 0; start < values.length; start += perLine) {
    const row = values.slice(start, start + perLine).map((value) => value.padStart(width));
    lines.push(`${styled('gray', `[${start / each}]`.padStart(6))} ${row.join(' ')}`);
  }
  if (total > values.length) lines.push(styled('gray', `     … --save ${name}=FILE writes all of it`));
  return lines.join('\n');
}

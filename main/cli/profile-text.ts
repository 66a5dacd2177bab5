// A profile as text for a terminal.
import { caveatsOf, columnsFor, describeAdvice, describeDispatch } from '@core/profile/describe';
import type { Advice, Profile } from '@core/profile/record';
import { LINE_BREAK, type Sources } from '@core/wgsl/source';
import { plural } from '@core/wording';
import { table } from './measurements';
import { printable, problemText, styled } from './text';

/** Of a longer kernel, the table has the costliest. */
const MOST_LINES = 60;
const SOURCE_COLUMNS = 60;

export function profileText(profile: Profile, sources: Sources): string {
  const dispatches = profile.dispatches.map((dispatch) => {
    const { shape, counts, times } = describeDispatch(dispatch);
    return [`${styled('bold', printable(dispatch.label))}: ${shape}`, counts, times ?? []]
      .flat()
      .join('\n  ');
  });
  return [
    dispatches,
    lineTable(profile, sources),
    ...profile.advice.map((advice) => [adviceText(advice, sources)]),
    caveatsOf(profile).map((caveat) => styled('gray', printable(caveat))),
  ]
    .filter((paragraph) => paragraph.length > 0)
    .map((paragraph) => paragraph.join('\n'))
    .join('\n\n');
}

function lineTable({ lines }: Profile, sources: Sources): string[] {
  if (lines.length === 0) return [];
  const costliest = new Set(lines.toSorted((a, b) => b.cost - a.cost).slice(0, MOST_LINES));
  const shown = lines.filter((line) => costliest.has(line));
  const texts = new Map(Object.entries(sources).map(([file, text]) => [file, text.split(LINE_BREAK)]));
  const isOneFile = lines.every(({ file }) => file === lines[0].file);
  const columns = columnsFor(shown);
  const rows = shown.map((line) => {
    const source = texts.get(line.file)?.[line.line - 1]?.trim() ?? '';
    return [
      isOneFile ? `${line.line}` : `${line.file}:${line.line}`,
      ...columns.map((column) => column.text(line)),
      source.length > SOURCE_COLUMNS ? `${source.slice(0, SOURCE_COLUMNS - 1)}…` : source,
    ].map(printable);
  });
  const [heading, ...body] = table([
    ['line', ...columns.map(({ label }) => label.toLowerCase()), ''],
    ...rows,
  ]);
  const rest = lines.length - shown.length;
  const more = rest > 0 ? [styled('gray', `… and ${plural(rest, 'cheaper line')}, which --json has`)] : [];
  return [styled('gray', heading), ...body, ...more];
}

function adviceText(advice: Advice, sources: Sources): string {
  const message = `${describeAdvice(advice)} [${advice.kind}]`;
  return problemText({ severity: 'info', message, place: advice, repair: advice.repair }, sources);
}

// Traces and prints as text for a terminal.
import { describePrinted } from '@core/debug/prints';
import { nameDispatch } from '@core/kernel/schedule';
import type { Setup } from '@core/kernel/setup';
import { describePlace } from '@core/problem';
import type { PrintLog } from '@core/trace/format';
import { labelOf, type LaneMark, marksAt } from '@core/trace/marks';
import type { Timeline } from '@core/trace/timeline';
import { describeValues } from '@core/trace/value-text';
import { formatCount } from '@core/wording';
import { printable, styled } from './text';

const LABEL_COLUMNS = 44;
const GROUP_SIGNS = '#bcdefghijklmnopqrstuvwxyz';
const SIGNS = { waiting: '.', left: '-', returned: '_', missing: ' ', unknown: '?' };
const LEGEND = '# ran it (b, c, …: in another group)   . waiting   - left the loop   _ returned   ? log full';

function signOf(mark: LaneMark): string {
  return typeof mark === 'number' ? (GROUP_SIGNS[mark] ?? '+') : SIGNS[mark];
}

/** The last column has the values of one invocation. */
export function chartLines(timeline: Timeline, invocation: number, most: number): string[] {
  const { rows, subgroups, trace } = timeline;
  const lines = rows.slice(0, most).map(({ depth }, row) => {
    const { place, kind } = timeline.siteAt(row);
    const label = `${'  '.repeat(depth)}${labelOf(timeline, row)}`
      .padEnd(LABEL_COLUMNS)
      .slice(0, LABEL_COLUMNS);
    const lanes = subgroups.map((_, subgroup) => marksAt(timeline, row, subgroup).map(signOf).join(''));
    const values = styled('gray', printable(describeValues(trace, timeline.valuesAt(row, invocation))));
    return `${String(place?.line ?? '').padStart(5)}  ${printable(label)}  ${lanes.join(kind === 'barrier' ? '=' : ' ')}  ${values}`.trimEnd();
  });
  const { workgroup } = trace.request;
  return [
    `Workgroup ${workgroup} on the ${trace.on === 'gpu' ? 'GPU' : 'reference'}, with the values of invocation ${invocation}.`,
    styled('gray', LEGEND),
    ...lines,
    ...(rows.length > most ? [`… and ${formatCount(rows.length - most)} more rows. --rows shows more.`] : []),
  ];
}

export function printLines(prints: PrintLog, setup: Setup): string[] {
  return prints.rows.map((row) => {
    const { kind, place } = prints.probes[row.probe];
    const who = [nameDispatch(setup, row), `${row.workgroup}:${row.localIndex}`].filter(Boolean).join(', ');
    const origin = styled('gray', printable(`${describePlace(place)} [${who}]`));
    return `${origin} ${kind === 'assert' ? 'assert failed ' : ''}${printable(describePrinted(prints, row))}`.trimEnd();
  });
}

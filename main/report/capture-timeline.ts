// A capture's timeline and costs as static tables.
import { html } from 'hono/html';
import { sumOf } from '@core/collections';
import type { Run } from '@core/history/history';
import { costByKernel, describeClock, describeTime, slowWork, transfersOf } from '@core/present/cost';
import { type KeptDispatch, type TimelineNode, timelineOf } from '@core/present/timeline';
import { rowsOf, type TimelineRow } from '@core/present/timeline-rows';
import { describeNode, describeTimeOf } from '@core/present/timeline-words';
import { describeHostLine } from '@core/problem';
import type { Cost } from '@core/record/cost';
import type { EventLog } from '@core/record/events';
import { describeRunProblem } from '@core/surface/main';
import { formatBytes, formatCount, formatPercent, plural } from '@core/wording';
import { factList, type Part, remark, shortTable, table, verdictLabel } from './markup';
import { bar } from './stills';

const MOST_ROWS = 200;
const ROWS_AROUND_TROUBLE = 4;

export function timelineSection(
  run: Run,
  log: EventLog,
  cost: Cost | undefined,
  link: (entry: KeptDispatch, label: Part) => Part,
): Part {
  const timeline = timelineOf(run, log, cost);
  const rows = rowsOf(timeline);
  const cellsOf = ({ node, depth }: TimelineRow): Part[] => {
    const { verb, name, detail, host, fate, caveat } = describeNode(timeline, node);
    const kept = node.kind === 'event' ? node.kept : undefined;
    const label = node.kind === 'event' ? html`<code>${verb} ${name}</code>` : html`<b>${name}</b>`;
    const time = describeTimeOf(node);
    return [
      html`<div style="padding-left:${2 * depth}ch">${kept ? link(kept, label) : label}</div>`,
      html`<span class="muted">${detail}</span>`,
      host && html`<code>${describeHostLine(host)}</code>`,
      time && `${time}${node.kind === 'fold' ? ' each' : ''}`,
      [kept && verdictLabel(kept.verdict), fate ?? caveat, badgesOf(node)],
    ];
  };
  const shown = chosenRows(rows);
  const cells = [...shown, rows.length].flatMap((index, place) => {
    const skipped = index - (place > 0 ? shown[place - 1] + 1 : 0);
    const gap = skipped > 0 ? [[html`<span class="muted">… ${plural(skipped, 'row')} left out</span>`]] : [];
    return index < rows.length ? [...gap, cellsOf(rows[index])] : gap;
  });
  const headings = ['Event', '', 'Host', cost && 'Time', 'Result'];
  return rows.length > 0 && html`<h2>Timeline</h2><div class="timeline">${table(headings, cells)}</div>`;
}

function badgesOf({ trouble }: TimelineNode): Part {
  const marks = new Map(trouble?.findings.toReversed().map(({ kind, severity }) => [kind, severity]));
  return [
    Array.from(marks, ([kind, severity]) => html` <b class="${severity}">${kind}</b>`),
    trouble?.hasNan && html` <b class="warning">NaN/Inf</b>`,
  ];
}

/** The room goes to the first rows of each trouble and their neighbours, and then to the start. */
function chosenRows(rows: TimelineRow[]): number[] {
  const chosen = new Set<number>();
  const seen = new Set<string>();
  rows.forEach(({ node: { kind, trouble } }, index) => {
    const key = trouble && kind === 'event' && JSON.stringify(trouble);
    if (!key || seen.has(key)) return;
    seen.add(key);
    const end = Math.min(index + ROWS_AROUND_TROUBLE + 1, rows.length);
    for (let near = Math.max(index - ROWS_AROUND_TROUBLE, 0); near < end; near++) chosen.add(near);
  });
  for (let index = 0; index < Math.min(rows.length, MOST_ROWS); index++) chosen.add(index);
  return [...chosen].slice(0, MOST_ROWS).sort((a, b) => a - b);
}

export function costSection({ id }: Run, log: EventLog, cost: Cost | undefined): Part {
  if (log.events.length === 0) return undefined;
  const { uploaded, readBack } = transfersOf(log);
  const kernels = cost ? costByKernel(log, cost) : [];
  const total = sumOf(kernels, ({ nanoseconds }) => nanoseconds);
  const times = shortTable(['Kernel', 'Dispatches', 'Time', 'Share', ''], kernels, (kernel) => {
    const share = kernel.nanoseconds / total || 0;
    return [
      kernel.name,
      formatCount(kernel.dispatches),
      describeTime(kernel),
      formatPercent(share),
      bar(share),
    ];
  });
  const warnings = (cost ? slowWork(log, cost) : []).map(
    (problem) => html`<p><b class="warning">warning</b> ${describeRunProblem(problem)}</p>`,
  );
  return [
    html`<h2>Cost</h2>${warnings}${times}`,
    cost
      ? remark([describeClock(cost), ...cost.notes].join(' '))
      : html`<p>Its times are not measured. <code class="command">lanescope profile --run ${id}</code> measures them, and later reports have them.</p>`,
    factList([
      ['Uploaded', formatBytes(uploaded)],
      ['Read back', formatBytes(readBack)],
    ]),
  ];
}

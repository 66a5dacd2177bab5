// One test across its runs: a chart, a table, and the runs in full, as far as there is room.
import { html } from 'hono/html';
import { describeMeasure } from '@core/history/comparison/times';
import type { TrendPoint } from '@core/history/history';
import { anchorOf } from '@core/history/payload';
import { trendRowsOf } from '@core/history/trend';
import { shareable } from '@core/record/shareable';
import { byUrgency, countVerdicts, describeCounts } from '@core/verdict';
import { formatCount, plural } from '@core/wording';
import type { RunStore } from '../store/run-store';
import { caseSection, type Sheet } from './case-section';
import { type Html, messageText, type Part, remark, table, verdictLabel, viewSlot } from './markup';
import { caseLink, withoutHashes } from './run-section';

/** `points` has the oldest first, and the report the newest. */
export function trendSection(store: RunStore, title: string, points: TrendPoint[], sheet: Sheet): Html {
  const rows = trendRowsOf(points).toReversed();
  const anchors = new Set<string>();
  const runTable = (): Part =>
    table(
      ['', 'When', 'Adapter', 'Kind', 'Time', 'Summary'],
      rows.map((row) => [
        verdictLabel(row.verdict),
        caseLink(row, anchors, momentOf(row)),
        row.adapter,
        [row.work, row.mark].filter(Boolean).join('; '),
        row.measure && describeMeasure(row.measure),
        messageText(row.summary),
      ]),
    );
  const charted = points.map((point) => ({ ...point, ...withoutHashes(point), scope: point.scope }));
  const chart = viewSlot('trend', { points: charted }, undefined);
  sheet.budget.spend([chart, runTable()]);

  sheet.budget.expect(rows.length);
  const sections: Part[] = [];
  for (const row of rows.toSorted(byUrgency)) {
    if (!sheet.budget.hasRoom) break;
    const result = shareable(store.readCase(row.run, row.position));
    const heading = html`<h3>Run ${row.run}, ${momentOf(row)}: ${row.work}, on ${row.adapter}</h3>`;
    const section = caseSection(row, store.readHeader(row.run), result, sheet);
    sections.push(sheet.budget.spendOnCase([heading, section]));
    anchors.add(anchorOf(row));
  }
  const omission = `${formatCount(sections.length)} of ${plural(rows.length, 'run')} are given in full, the failures first.`;
  return html`<article><h1>${title}</h1>
${remark(`${describeCounts(countVerdicts(rows))}.`)}${chart}${runTable()}
${sections.length < rows.length && remark(omission)}${sections}</article>`;
}

function momentOf({ createdAt }: TrendPoint): string {
  return `${createdAt.slice(0, 16).replace('T', ' ')} UTC`;
}

// The summary of several runs: who ran what, what failed, and cases against adapters.
import { html } from 'hono/html';
import { caveatOfRow, describeKernelDifferences, matrixOf } from '@core/history/comparison/matrix';
import { describeShards } from '@core/history/comparison/shards';
import { countStandIns, describeStandIns, labelOfRun, type Run } from '@core/history/history';
import { describeShortfall } from '@core/surface/main';
import { byUrgency, countVerdicts, describeCounts, isBad, overallVerdict } from '@core/verdict';
import { plural } from '@core/wording';
import { type Html, messageText, remark, shortTable, table, verdictLabel, viewSlot } from './markup';
import { caseLink, withoutHashes } from './run-section';

export function fleetSection(groups: Run[][], anchors: Set<string>): { title: string; html: Html } {
  const runs = groups.flat();
  const matrix = matrixOf(runs);
  for (const row of matrix.rows) row.cells = row.cells.map((cell) => cell && withoutHashes(cell));
  const title = `${plural(runs.length, 'run')} on ${plural(matrix.columns.length, 'adapter')}`;
  const cases = runs
    .flatMap((run) => run.cases.map((entry) => ({ ...entry, adapter: run.adapter.name })))
    .filter(({ isEdited }) => !isEdited);

  const lines = groups.map((shards) => {
    const first = shards[0];
    const all = shards.flatMap((run) => run.cases);
    const counts = countVerdicts(all);
    const shortfalls = shards.flatMap(
      ({ planned, cases: own }) => describeShortfall(planned, own.length) ?? [],
    );
    return [
      verdictLabel(overallVerdict(counts)),
      html`<a href="#run-${first.id}">${labelOfRun(first)}</a>`,
      first.adapter.name,
      first.adapter.description,
      [
        describeCounts(counts),
        describeStandIns(countStandIns(all)),
        describeShards(shards)?.replace(/^/, 'Shards: '),
        ...shortfalls,
      ]
        .filter(Boolean)
        .join('. '),
    ];
  });
  const failures = cases.filter(({ verdict }) => isBad(verdict)).sort(byUrgency);
  const failureTable = shortTable(['', 'Case', 'Adapter', 'What went wrong'], failures, (entry) => [
    verdictLabel(entry.verdict),
    caseLink(entry, anchors, html`<code>${entry.id}</code>`),
    entry.isStandIn ? `the reference, in place of ${entry.adapter}` : entry.adapter,
    messageText(entry.summary),
  ]);

  const differing = matrix.rows.filter(({ differs }) => differs);
  const still = [
    remark(
      `The adapters differ on ${differing.length} of ${plural(matrix.rows.length, 'case')}. ${describeKernelDifferences(matrix) ?? ''}`.trim(),
    ),
    shortTable(
      ['Case', ...matrix.columns.map(({ label }) => label)],
      [...differing, ...matrix.rows.filter(({ checksDiffer }) => checksDiffer)],
      (row) => [
        html`<code>${row.id}</code>${caveatOfRow(row)?.replace(/.+/, ' ($&)')}`,
        ...row.cells.map((cell) =>
          cell
            ? caseLink(cell, anchors, [verdictLabel(cell.verdict), cell.isStandIn && ' (reference only)'])
            : 'not run',
        ),
      ],
    ),
  ];
  return {
    title,
    html: html`<article><h1>${verdictLabel(overallVerdict(countVerdicts(cases)))} ${title}</h1>
${table(['', 'Run', 'Adapter', 'Driver', 'Verdicts'], lines)}
${failures.length > 0 && html`<h2>Failures</h2>${failureTable}`}
${matrix.columns.length > 1 && html`<h2>Cases by adapter</h2>${viewSlot('matrix', { matrix }, still)}`}</article>`,
  };
}

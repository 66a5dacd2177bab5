import { html } from 'hono/html';
import { formatValue } from '@core/data/format';
import { Scalars, slotAt } from '@core/data/scalars';
import { Mark } from '@core/oracles/comparison';
import { describePlace, type Problem } from '@core/problem';
import { outputFacts } from '@core/run/facts';
import type { BufferRecord, CaseResult } from '@core/run/record';
import { formatCount } from '@core/wording';
import type { ReportedCase } from './contents';
import type { Listings } from './listings';
import { factList, type Html, table, verdictLabel, viewSlot } from './markup';

const SAMPLE_VALUES = 8;

export function caseSection(
  anchor: string,
  reported: ReportedCase,
  listings: Listings,
  isAlone: boolean,
): Html {
  const { result, payload, lacksValues } = reported;
  const { id, verdict, summary, problems, kernel, output } = result;
  const isOpen = isAlone || verdict === 'fail' || verdict === 'error';
  const sources = Object.keys(kernel.sources).map(
    (file) => html`<a href="${listings.link(kernel, file)}">${file}</a> `,
  );
  const samples =
    isOpen && output
      ? [factList(outputFacts(output)), ...output.buffers.filter(({ after }) => after).map(sample)]
      : [];
  return html`<details class="case" id="${anchor}" ${isOpen && 'open'}>
    <summary>${verdictLabel(verdict)} <code>${id}</code> <span class="muted">${summary}</span></summary>
    ${problems.length > 0 && html`<ul>${problems.map((problem) => problemItem(result, problem, listings))}</ul>`}
    ${lacksValues && html`<p class="muted">Its values are left out, to keep this file small.</p>`}
    ${(output ?? result.litmus ?? result.timing) && viewSlot('case', payload, samples)}
    <p>Source: ${sources}</p>
    <p>Setup: <code>${JSON.stringify(kernel.setup)}</code></p>
  </details>`;
}

function problemItem({ kernel }: CaseResult, problem: Problem, listings: Listings): Html {
  const { severity, place, message } = problem;
  const address = place && listings.mark(kernel, problem, place);
  const where =
    place && (address ? html`<a href="${address}">${describePlace(place)}</a>` : describePlace(place));
  return html`<li><b class="${severity}">${severity}</b> ${where} ${message}</li>`;
}

/** A few values, from the first wrong one on. */
function sample({ name, layout, before, after = before, expected, marks }: BufferRecord): Html {
  const first = Math.max(marks?.indexOf(Mark.wrong) ?? 0, 0);
  const rows = Array.from({ length: Math.min(SAMPLE_VALUES, layout.scalars - first) }, (_, step) => {
    const scalar = first + step;
    const slot = slotAt(layout, scalar);
    const textIn = (bytes: typeof before): string =>
      formatValue(new Scalars(layout, bytes).get(scalar), slot.layout.scalar);
    const wanted = expected && marks?.[scalar] ? textIn(expected) : '';
    return [name + slot.path, textIn(after), wanted, marks?.[scalar] === Mark.wrong ? 'wrong' : ''];
  });
  return table([`${rows.length} of ${formatCount(layout.scalars)} values`, 'Actual', 'Expected', ''], rows);
}

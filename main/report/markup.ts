// Small parts of a report. The `html` tag escapes whatever is put into it, so users' text stays text.
import { html } from 'hono/html';
import type { Fact } from '@core/run/facts';
import { type Verdict, VERDICT_MEANINGS } from '@core/verdict';

export type Html = ReturnType<typeof html>;

export function verdictLabel(verdict: Verdict): Html {
  return html`<b class="verdict-label" style="color: var(--${verdict})" title="${VERDICT_MEANINGS[verdict]}">${verdict}</b>`;
}

export function factList(facts: Fact[]): Html {
  return html`<dl class="facts">${facts.map(([name, text]) => html`<dt>${name}</dt><dd>${text}</dd>`)}</dl>`;
}

export function table(headings: string[], rows: (Html | string)[][]): Html {
  const head = headings.map((heading) => html`<th>${heading}</th>`);
  const body = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
}

/** Where the viewer puts a view. Without JavaScript, `fallback` stays. */
export function viewSlot(kind: 'case' | 'run', payload: string, fallback: Html[] = []): Html {
  return html`<div data-view="${kind}" data-payload="${payload}">${fallback}</div>`;
}

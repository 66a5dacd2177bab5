// Runs as one HTML file. It reads without JavaScript, and with it has the window's own views.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { html, raw } from 'hono/html';
import type { FullComparison } from '@core/history/comparison/captures/captures';
import { titleOfComparison } from '@core/history/comparison/runs';
import { groupShards } from '@core/history/comparison/shards';
import { type CaseAddress, labelOfRun, type Run, type TrendPoint } from '@core/history/history';
import { anchorOf } from '@core/history/payload';
import type { Profile } from '@core/surface/main';
import { plural } from '@core/wording';
import { builtFile } from '../machine/build';
import type { RunStore } from '../store/run-store';
import { Budget } from './budget';
import { captureSection } from './capture-section';
import type { Sheet } from './case-section';
import { comparisonSection } from './comparison-section';
import { fleetSection } from './fleet-section';
import { Listings } from './listings';
import { type Part, textOf } from './markup';
import { type RunSection, runSection } from './run-section';
import { trendSection } from './trend-section';

interface Page {
  title: string;
  body: Part;
}

const PAPER_NOTE = html`<p class="on-paper muted">Cases and sources that were closed on screen are not printed.</p>`;

export function renderReport(store: RunStore, ids: string[], previousProfile?: Profile): Promise<string> {
  return renderPage(async (sheetFor) => {
    const groups = groupShards([...new Set(ids)].map((id) => store.read(id)));
    const level = groups.length > 1 ? 2 : 1;
    const sections: RunSection[] = [];
    for (const shards of groups) {
      const sheet = sheetFor(shards.reduce((total, { cases }) => total + cases.length, 0));
      if (shards[0].capture) sections.push(await captureSection(store, shards[0], sheet, level));
      else sections.push(runSection(store, shards, { ...sheet, previousProfile }, level));
    }
    const body = sections.map((section) => section.html);
    if (groups.length === 1) return { title: labelOfRun(groups[0][0]), body };
    const fleet = fleetSection(groups, new Set(sections.flatMap(({ anchors }) => [...anchors])));
    return { title: fleet.title, body: [fleet.html, body] };
  });
}

/** Renders cases from several runs on one adapter as if they were one run. */
export function renderSelection(
  store: RunStore,
  { title, cases, planned }: { title: string; cases: CaseAddress[]; planned: number },
): Promise<string> {
  const chosen = new Set(cases.map(anchorOf));
  const runs = [...new Set(cases.map(({ run }) => run))].map((id, index): Run => {
    const run = store.read(id);
    const own = run.cases.filter((entry) => chosen.has(anchorOf(entry)));
    const notRun = index === 0 ? planned - cases.length : 0;
    return { ...run, name: title, options: undefined, cases: own, planned: own.length + notRun };
  });
  return renderPage((sheetFor) => ({ title, body: runSection(store, runs, sheetFor(cases.length), 1).html }));
}

export function renderComparison(store: RunStore, comparison: FullComparison): Promise<string> {
  return renderPage((sheetFor) => ({
    title: titleOfComparison(comparison),
    body: comparisonSection(store, comparison, sheetFor(comparison.cases.length)),
  }));
}

export function renderTrend(store: RunStore, caseId: string, points: TrendPoint[]): Promise<string> {
  const title = `${caseId} across ${plural(points.length, 'run')}`;
  return renderPage((sheetFor) => ({
    title,
    body: trendSection(store, title, points, sheetFor(points.length)),
  }));
}

async function renderPage(
  compose: (sheetFor: (cases: number) => Sheet) => Page | Promise<Page>,
): Promise<string> {
  const [viewer, style] = await Promise.all(
    ['js', 'css'].map((kind) => readFile(builtFile(`report/viewer.${kind}`), 'utf8')),
  );
  const script = viewer.replace(/<(?=\/script|!--)/gi, '\\x3c');
  const scriptHash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:`;

  const listings = new Listings();
  const { title, body } = await compose((cases) => ({
    listings,
    budget: new Budget(cases, listings, Buffer.byteLength(script + style)),
    isAlone: cases === 1,
  }));
  const sources = listings.render();
  return textOf(html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} – Lanescope</title>
        <link rel="icon" href="data:," />
        ${raw(`<style>${style}</style>`)}
      </head>
      <body>
        <main>${body}${sources.length > 0 && html`<section class="sources"><h2>Sources</h2>${sources}</section>`}${PAPER_NOTE}</main>
        ${raw(`<script>${script}</script>`)}
      </body>
    </html>`);
}

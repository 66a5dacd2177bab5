// Runs as one HTML file. It reads without JavaScript, and with it has the window's own views.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { html, raw } from 'hono/html';
import { adapterFacts } from '@core/run/facts';
import { packPayload } from '@core/run/payload';
import { countVerdicts, describeCounts, overallVerdict } from '@core/verdict';
import { formatCount } from '@core/wording';
import { builtFile } from '../machine/build';
import type { RunStore } from '../store/run-store';
import { caseSection } from './case-section';
import { chooseContents, type ReportedRun } from './contents';
import { Listings } from './listings';
import { factList, type Html, verdictLabel, viewSlot } from './markup';

export async function renderReport(store: RunStore, ids: string[]): Promise<string> {
  const [viewer, style] = await Promise.all(
    ['js', 'css'].map((kind) => readFile(builtFile(`report/viewer.${kind}`), 'utf8')),
  );
  const script = viewer.replace(/<(?=\/script|!--)/gi, '\\x3c');
  const scriptHash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:`;

  const runs = [...new Set(ids)].map((id) => chooseContents(store, id));
  const listings = new Listings();
  const sections = runs.map((run) => runSection(run, listings));
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${runs.map(({ run }) => run.title).join(', ')} – Lanescope</title>
        <link rel="icon" href="data:," />
        ${raw(`<style>${style}</style>`)}
      </head>
      <body>
        <main>${sections}<h2>Sources</h2>${listings.render()}</main>
        ${raw(`<script>${script}</script>`)}
      </body>
    </html>`;
  return page.toString();
}

function runSection({ run, cases, rates }: ReportedRun, listings: Listings): Html {
  const counts = countVerdicts(run.cases);
  const isAlone = run.cases.length === 1;
  const detailed = new Set(cases.map(({ position }) => position));
  const others = countVerdicts(run.cases.filter((_, position) => !detailed.has(position)));
  const omission = `${formatCount(cases.length)} of ${formatCount(run.cases.length)} cases are given in full. Left out are the sources and values of ${describeCounts(others)}.`;
  return html`<article>
    <h1>${verdictLabel(overallVerdict(counts))} ${run.title}</h1>
    ${factList([
      ['Verdicts', describeCounts(counts) || 'No cases'],
      ['Lanescope run', `${run.id}, ${run.createdAt.slice(0, 19).replace('T', ' ')} UTC`],
      ...adapterFacts(run.adapter),
    ])}
    ${!isAlone && viewSlot('run', packPayload<'run'>({ run, rates }))}
    ${cases.length < run.cases.length && html`<p class="muted">${omission}</p>`}
    ${cases.map((entry) => caseSection(`${run.id}-${entry.position}`, entry, listings, isAlone))}
  </article>`;
}

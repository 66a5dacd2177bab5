// A report's section for one run, or for all the shards of one.
import { html } from 'hono/html';
import { isArithmeticCase } from '@core/history/arithmetic-map';
import { describeShards } from '@core/history/comparison/shards';
import { countStandIns, describeStandIns, type KeptCase, labelOfRun, type Run } from '@core/history/history';
import { anchorOf } from '@core/history/payload';
import { describeChecks, describeOmissions } from '@core/present/dispatches';
import { adapterFacts } from '@core/present/facts';
import { shareable } from '@core/record/shareable';
import { concludeRun, describeRunProblem, tallyOf } from '@core/surface/main';
import { byUrgency, countVerdicts, describeCounts, isBad } from '@core/verdict';
import { formatCount } from '@core/wording';
import type { RunStore } from '../store/run-store';
import { caseSection, type Sheet } from './case-section';
import {
  factList,
  type Html,
  messageText,
  type Part,
  remark,
  shortTable,
  verdictLabel,
  viewSlot,
} from './markup';
import { overviewStill } from './stills';

/** A sweep of more cases than this has its passes on the map only. */
const FEW_CASES = 20;

export interface RunSection {
  html: Html;
  /** These are the anchors of the cases that are shown in full. */
  anchors: Set<string>;
}

export function runSection(store: RunStore, shards: Run[], sheet: Sheet, level: 1 | 2): RunSection {
  const { budget } = sheet;
  const cases = shards.flatMap((run) => run.cases);
  const counts = countVerdicts(cases);
  const planned = shards.reduce((sum, run) => sum + (run.planned ?? run.cases.length), 0);
  const { verdict, problems } = concludeRun({ planned }, tallyOf(cases));
  const opening = [
    html`<h${level} id="run-${shards[0].id}">${verdictLabel(verdict)} ${labelOfRun(shards[0])}</h${level}>`,
    factList([
      ['Verdicts', describeCounts(counts) || 'No cases'],
      ...problems.map((problem): [string, Part] => [
        'Incomplete',
        html`<b class="${problem.severity} written">${describeRunProblem(problem)}</b>`,
      ]),
      ['Not on this adapter', describeStandIns(countStandIns(cases))],
      ['Shards', describeShards(shards)],
      ...runFacts(shards),
    ]),
  ];
  const overview =
    cases.length > 1 && viewSlot('overview', { cases: cases.map(withoutHashes) }, overviewStill(cases));
  const notable =
    cases.length > 1 && level === 1
      ? cases.filter(({ verdict }) => isBad(verdict) || verdict === 'allowed').sort(byUrgency)
      : [];
  const notableTable = (link: (entry: KeptCase) => Part): Part =>
    shortTable(['', 'Case', 'What happened'], notable, (entry) => [
      verdictLabel(entry.verdict),
      link(entry),
      messageText(entry.summary),
    ]);
  budget.spend([opening, overview, notableTable(({ id }) => id)]);

  const anchors = new Set<string>();
  const sections: Part[] = [];
  const wanted = cases.filter(
    (entry) => entry.verdict !== 'pass' || !isArithmeticCase(entry) || cases.length <= FEW_CASES,
  );
  budget.expect(wanted.length);
  for (const entry of wanted.sort(byUrgency)) {
    if (!budget.hasRoom) break;
    const header = shards.find(({ id }) => id === entry.run) ?? shards[0];
    const stored = store.readCase(entry.run, entry.position);
    const previousProfile =
      sheet.previousProfile && shareable({ ...stored, profile: sheet.previousProfile }).profile;
    sections.push(
      budget.spendOnCase(caseSection(entry, header, shareable(stored), { ...sheet, previousProfile })),
    );
    anchors.add(anchorOf(entry));
  }

  const others = countVerdicts(cases.filter((entry) => !anchors.has(anchorOf(entry))));
  const omission =
    anchors.size < cases.length &&
    remark(
      `${formatCount(anchors.size)} of ${formatCount(cases.length)} cases are given in full. Left out are the sources and values of ${describeCounts(others)}.`,
    );
  const link = (entry: KeptCase): Part => caseLink(entry, anchors, html`<code>${entry.id}</code>`);
  return {
    anchors,
    html: html`<article>${opening}${notableTable(link)}${overview}${omission}${sections}</article>`,
  };
}

export function runFacts(shards: Omit<Run, 'cases'>[]): [string, Part][] {
  const own = shards.flatMap((run): [string, Part][] => [
    ['Lanescope run', `${run.id}, ${run.title}, ${run.createdAt.slice(0, 19).replace('T', ' ')} UTC`],
    ['Rerun', run.options?.isRerun && 'Its kernels came from a stored run, and not from the files.'],
    ['Capture', run.capture && [...describeChecks(run.capture), ...describeOmissions(run.capture)].join(' ')],
    ['Note', run.note && html`<span class="written">${run.note}</span>`],
  ]);
  const machine = adapterFacts(shards[0].adapter).map(([name, text]): [string, Part] => [
    name,
    name === 'Features'
      ? html`<details><summary>${text.split(', ').length}</summary>${text}</details>`
      : text,
  ]);
  return [...own, ...machine];
}

export function caseLink(entry: KeptCase, anchors: Set<string>, label: Part): Part {
  return anchors.has(anchorOf(entry)) ? html`<a href="#${anchorOf(entry)}">${label}</a>` : label;
}

/** Hashes do not compress, and no view reads them or a dispatch's listing. */
export function withoutHashes(entry: KeptCase): KeptCase {
  return {
    ...entry,
    kernelHash: undefined,
    inputsHash: undefined,
    unsizedHash: undefined,
    valuesHash: undefined,
    identity: undefined,
    scope: undefined,
    points: undefined,
    dispatch: undefined,
  };
}

import { html } from 'hono/html';
import { describeCaptures } from '@core/history/comparison/captures/wording';
import { CHANGE_LABELS } from '@core/history/comparison/changes';
import type { FullComparison } from '@core/history/comparison/captures/captures';
import {
  type CaseChange,
  changedFacts,
  describeChanges,
  describeTimes,
  isNews,
  labelOfCase,
  titleOfComparison,
  withoutRepeats,
} from '@core/history/comparison/runs';
import { describeOtherPoints, describePoint, describeSameValues } from '@core/history/comparison/sweeps';
import {
  diffLines,
  labelOfTexts,
  listChangedFiles,
  pairTexts,
  type TextPair,
} from '@core/history/comparison/texts';
import { compareValues } from '@core/history/comparison/values';
import type { KeptCase } from '@core/history/history';
import { anchorOf } from '@core/history/payload';
import { shareable } from '@core/record/shareable';
import { isBad } from '@core/verdict';
import { formatCount, plural } from '@core/wording';
import type { RunStore } from '../store/run-store';
import { caseSection, problemList, reproduction, type Sheet } from './case-section';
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
import { profileChangesStill } from './profile-still';
import { caseLink, runFacts } from './run-section';
import { caseStill } from './stills';

const MOST_DIFF_LINES = 1000;
const LINE_CLASSES = { ' ': 'kept', '-': 'removed', '+': 'added' };

export function comparisonSection(store: RunStore, comparison: FullComparison, sheet: Sheet): Html {
  const { before, after, cases, regressions } = comparison;
  const listed = cases.filter((entry) => isNews(entry) || sheet.isAlone || entry.time?.finding === 'noise');
  const anchors = new Set<string>();
  const changeTable = (): Part =>
    shortTable(['Change', 'Case', 'Before', 'After', 'Time'], listed, (entry) => {
      const id = html`<code>${labelOfCase(entry)}</code>`;
      const verdicts = [entry.before, entry.after].map((side) => side && verdictLabel(side.verdict));
      return [
        changeLabel(entry),
        [entry.after ? caseLink(entry.after, anchors, id) : id, reasonOf(entry)],
        ...verdicts,
        describeTimes(entry),
      ];
    });
  const facts = factList([
    ...captureFacts(comparison),
    ['Changes', describeChanges(comparison)],
    ...changedFacts(comparison),
  ]);
  sheet.budget.spend([facts, changeTable()]);

  const pairs = withoutRepeats(listed.filter((entry) => isNews(entry) || sheet.isAlone));
  sheet.budget.expect(pairs.length);
  const sections: Part[] = [];
  for (const entry of pairs) {
    const { before: old, after: current } = entry;
    if (!current || !(old ?? isBad(current.verdict)) || !sheet.budget.hasRoom) continue;
    const section = old
      ? pairSection(store, comparison, entry, [old, current], sheet)
      : caseSection(current, after, shareable(store.readCase(current.run, current.position)), sheet);
    sections.push(sheet.budget.spendOnCase(section));
    anchors.add(anchorOf(current));
  }
  const omission = `${formatCount(sections.length)} of ${plural(cases.length, 'case')} are given in full: those that changed${comparison.captures ? ' first in each kernel' : ''}, as far as there is room.`;
  const outcome = html`<b class="${regressions > 0 ? 'error' : 'muted'}">${plural(regressions, 'regression')}</b>`;
  return html`<article><h1>${outcome} ${titleOfComparison(comparison)}</h1>
${facts}${changeTable()}
<div class="runs"><section><h2>Before</h2>${factList(runFacts([before]))}</section><section><h2>After</h2>${factList(runFacts([after]))}</section></div>
${sections.length < cases.length && remark(omission)}${sections}</article>`;
}

function captureFacts({ captures }: FullComparison): [string, Part][] {
  return (captures ? describeCaptures(captures) : []).map(({ label, text, notes = [], isRegression }) => [
    label[0].toUpperCase() + label.slice(1),
    [html`<b class="${isRegression && 'error'}">${text}</b>`, notes.map((note) => html`<div>${note}</div>`)],
  ]);
}

/** A failure has its reason in the table, since there may be no room for its section. */
function reasonOf({ after, note }: CaseChange): Part {
  const reason = isBad(after?.verdict) ? after?.summary : note;
  return reason && html`<div class="muted">${messageText(reason)}</div>`;
}

function changeLabel({ change, isRegression }: CaseChange): Html {
  return html`<b class="${isRegression && 'error'}">${CHANGE_LABELS[change]}</b>`;
}

function pairSection(
  store: RunStore,
  { before, after }: FullComparison,
  entry: CaseChange,
  sides: [KeptCase, KeptCase],
  { budget, listings, isAlone }: Sheet,
): Html {
  const [old, current] = sides.map(({ run, position }) => shareable(store.readCase(run, position)));
  const isOpen = isAlone || entry.isRegression;
  const differences = compareValues(old, current);
  const values = differences?.map(({ text }) => html`<div>${text}</div>`);
  const texts = pairTexts(old, current);
  // A report never holds a data file.
  const diffs = texts.filter(({ isData }) => !isData).map(textDiff);
  const still = [
    old.profile && current.profile && profileChangesStill(old.profile, current.profile),
    caseStill(current, isOpen),
  ];
  const view = budget.fitView(
    [
      [before, old],
      [after, current],
    ],
    isOpen,
    ([first, second]) => viewSlot('pair', { before: first, after: second }, still),
  );
  return html`<details class="case" id="${anchorOf(sides[1])}" ${isOpen && 'open'}>
<summary>${changeLabel(entry)} <code>${labelOfCase(entry)}</code></summary>
${factList([
  ['Before', html`${verdictLabel(old.verdict)} ${messageText(old.summary)}`],
  ['After', html`${verdictLabel(current.verdict)} ${messageText(current.summary)}`],
  ['Note', entry.note],
  ['Changed', listChangedFiles(texts)],
  ['Time', entry.points?.map((point) => html`<div>${describePoint(point)}</div>`) ?? describeTimes(entry)],
  [
    'Values',
    values?.length === 0 ? describeSameValues(current) : (values ?? describeOtherPoints(old, current)),
  ],
])}
${diffs}${problemList(current, listings)}${view}${reproduction(after, current, listings, isOpen)}</details>`;
}

function textDiff(pair: TextPair): Part {
  const lines = diffLines(pair);
  const rows = lines
    .slice(0, MOST_DIFF_LINES)
    .map(
      ({ sign, line, text }) =>
        html`<li value="${line}" class="${LINE_CLASSES[sign]}"><code>${sign} ${text}</code></li>`,
    );
  return [
    lines.length > 0 && html`<h3>${labelOfTexts(pair)}</h3><ol class="listing">${rows}</ol>`,
    lines.length > rows.length && remark(`${plural(lines.length - rows.length, 'more line')} left out.`),
  ];
}

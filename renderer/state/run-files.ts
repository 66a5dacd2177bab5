// Runs as files: reports, and exports for another machine.
import { useFileDialog } from '@vueuse/core';
import type { FullComparison } from '@core/history/comparison/captures/captures';
import { describeHiddenName, describeTakenName } from '@core/history/history';
import { LIMITS } from '@core/limits';
import { refuse } from '@core/problem';
import type { RunHeader } from '@core/record/record';
import { formatBytes, plural } from '@core/wording';
import { useCaptures } from '../capture/captures';
import { call } from '../host/api';
import { useCatalog } from './catalog';
import { useHistory } from './history';
import { type CatalogPart, type Trend, useOverview } from './overview';
import { usePrompts } from './prompts';
import { useSession } from './session';
import type { Outcome } from './tab';
import { useTabs } from './tabs';

export const EXPORT_SUFFIX = '.lanescope';

type Named = Pick<RunHeader, 'id' | 'title'>;

const idsOf = (runs: Named[]): string[] => runs.map(({ id }) => id);

function fileNameOf([{ id, title }, ...others]: Named[]): string {
  const words = title.replace(/\.w[ge]sl$/i, '').match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.slice(0, 8), id, ...(others.length > 0 ? [`and-${others.length}-more`] : [])].join('-');
}

function saveText(name: string, text: string): Promise<void> {
  return useSession().exportFile(name, new TextEncoder().encode(text));
}

export async function saveReport(runs: Named[], previousProfile?: Outcome['previousProfile']): Promise<void> {
  await saveText(
    `${fileNameOf(runs)}.html`,
    await call('renderReport', { runs: idsOf(runs), previousProfile }),
  );
}

async function saveComparison({ before, after }: FullComparison): Promise<void> {
  const html = await call('renderComparison', { before: before.id, after: after.id });
  await saveText(`${fileNameOf([after])}-against-${before.id}.html`, html);
}

async function saveTrend({ test, points }: Trend): Promise<void> {
  const runs = points.map(({ run }) => run);
  const latest = runs.at(-1) ?? refuse(`History has no run of ${test.id} yet.`);
  const html = await call('renderTrend', { ...test, runs });
  await saveText(`${fileNameOf([{ id: latest, title: test.id }])}-trend.html`, html);
}

/** Saves a report of a part of the catalog, with the verdicts that the catalog shows for it. */
async function savePartReport({ title, cases: all }: CatalogPart): Promise<void> {
  const kept = all.flatMap(({ id }) => useCatalog().latest.get(id) ?? []);
  const cases = kept.map(({ run, position }) => ({ run, position }));
  if (cases.length === 0) refuse(`No case of ${title} has run on this adapter yet.`);
  const html = await call('renderSelection', { title, cases, planned: all.length });
  await saveText(`${fileNameOf([{ id: cases[0].run, title }])}.html`, html);
}

/** Saves a report of whatever the window shows. */
export async function saveShownReport(): Promise<void> {
  const { active } = useTabs();
  const { latest } = useCaptures();
  const subject = active ? undefined : useOverview().subject;
  if (active?.lastRun && active.outcome)
    await saveReport([active.outcome.header], active.outcome.previousProfile);
  else if (subject?.kind === 'run') await saveReport([subject.run]);
  else if (subject?.kind === 'part') await savePartReport(subject.part);
  else if (subject?.kind === 'capture' && latest) await saveReport([latest]);
  else if (subject?.kind === 'matrix') await saveReport(subject.runs);
  else if (subject?.kind === 'comparison') await saveComparison(subject.comparison);
  else if (subject?.kind === 'trend') await saveTrend(subject);
  else usePrompts().tell({ text: 'Run a kernel, or pick a run in History, to export it.' });
}

export async function exportRuns(runs: Named[]): Promise<void> {
  const bytes = await call('exportRuns', { runs: idsOf(runs) });
  await useSession().exportFile(fileNameOf(runs) + EXPORT_SUFFIX, bytes);
}

export async function importRuns(files: File[]): Promise<void> {
  const history = useHistory();
  const imported: string[] = [];
  for (const file of files) {
    const { name, size } = file;
    if (size > LIMITS.exportBytes)
      refuse(`${name} is past the limit of ${formatBytes(LIMITS.exportBytes)} for an export.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const { runs, added, takenNames, hiddenNames, dropped } = await call('importRuns', { name, bytes });
    const known = runs.length - added.length;
    usePrompts().tell({
      text: `${name}: ${plural(added.length, 'run')} added${known ? `, ${known} already here` : ''}.`,
    });
    for (const taken of takenNames) usePrompts().tell({ text: describeTakenName(taken) });
    for (const hidden of hiddenNames) usePrompts().tell({ text: describeHiddenName(hidden) });
    history.noteChange(dropped);
    imported.push(...runs);
  }
  if (imported.length === 0) return;
  history.filter = {};
  history.selected = imported;
  useSession().preferences.sidebar = 'history';
}

export function chooseAndImport(): void {
  const dialog = useFileDialog({ accept: EXPORT_SUFFIX });
  dialog.onChange((files) => void importRuns([...(files ?? [])]));
  dialog.open();
}

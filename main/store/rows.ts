// Converts the rows of runs-1.sql and its migrations to the shapes that the rest of the program knows.
import { countStandIns, type KeptCase, type Run, type RunListing } from '@core/history/history';
import type { CaseSummary, RunHeader } from '@core/record/record';
import { concludeRun, type Tally } from '@core/surface/main';
import { totalOf } from '@core/verdict';
import type { Digest } from './case-form';

export interface RunRow {
  number: number;
  id: string;
  counts: string;
  gaps: string;
  name: string;
  note: string;
  pinned: number;
  droppedAt: string | null;
  header: string;
}

export interface CaseRow extends CaseSummary {
  position: number;
  digest: string;
  local: string | null;
  inProject: string | null;
}

export function runOf({ header, name, note, pinned, droppedAt }: RunRow): Omit<Run, 'cases'> {
  const annotations = { name, note, pinned: pinned !== 0 };
  return { ...(JSON.parse(header) as RunHeader), ...annotations, droppedAt: droppedAt ?? undefined };
}

export function tallyIn({ counts, gaps }: RunRow): Tally {
  return { counts: JSON.parse(counts) as Tally['counts'], gaps: JSON.parse(gaps) as Tally['gaps'] };
}

/** `notable` has the run's stand-ins, or its only case. */
export function listingOf(row: RunRow, notable: KeptCase[]): RunListing {
  const { adapter, ...run } = runOf(row);
  const tally = tallyIn(row);
  const { verdict, coverage } = concludeRun(run, tally);
  const { name, software } = adapter;
  const work = totalOf(tally.counts) === 1 ? notable.at(0)?.scope?.work : undefined;
  const standIns = countStandIns(notable);
  return { ...run, adapter: { name, software }, counts: tally.counts, verdict, coverage, standIns, work };
}

export function keptCaseOf(run: string, row: CaseRow): KeptCase {
  const { id, verdict, summary, position, digest, local, inProject } = row;
  const identity = local ? { local, inProject: inProject ?? undefined } : undefined;
  return { id, identity, verdict, summary, run, position, ...(JSON.parse(digest) as Digest) };
}

// From the rows of runs-1.sql to the shapes that the rest of the program knows.
import {
  type CaseSummary,
  type KeptCase,
  type Run,
  type RunHeader,
  type RunListing,
  type VerdictCounts,
  verdictOfRun,
} from '@core';
import type { Digest } from './case-form';

export interface RunRow {
  number: number;
  id: string;
  counts: string;
  name: string;
  note: string;
  pinned: number;
  droppedAt: string | null;
  header: string;
}

export interface CaseRow extends CaseSummary {
  position: number;
  digest: string;
}

export function runOf({ header, name, note, pinned, droppedAt }: RunRow): Omit<Run, 'cases'> {
  const marks = { name, note, pinned: pinned !== 0 };
  return { ...(JSON.parse(header) as RunHeader), ...marks, droppedAt: droppedAt ?? undefined };
}

export function countsOf({ counts }: RunRow): VerdictCounts {
  return JSON.parse(counts) as VerdictCounts;
}

export function listingOf(row: RunRow): RunListing {
  const [{ adapter, ...run }, counts] = [runOf(row), countsOf(row)];
  const { name, software } = adapter;
  return { ...run, adapter: { name, software }, counts, verdict: verdictOfRun(counts, run) };
}

export function keptCaseOf(run: string, { id, verdict, summary, position, digest }: CaseRow): KeptCase {
  return { id, verdict, summary, run, position, ...(JSON.parse(digest) as Digest) };
}

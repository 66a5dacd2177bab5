// A replay in the place of a program. Whoever has the GPU performs it, and its batches come here.
import { labelOfRun } from '@core/history/history';
import { throughEdits, tracedFindingsOf } from '@core/present/replay-findings';
import { gapOf } from '@core/record/coverage';
import type { Bytes } from '@core/schema';
import type { ReplayBatch, ReplayEnd } from '@core/surface/capture';
import type { StoredCapture } from './stored-capture';
import type { Listener, Subject } from './subject';

const RECORDER = 'replay';
const EDITS = ', with edits to ';
const STOPPED = gapOf('unfinished', 'The replay was stopped before its end.', 'Replay it again.');

export interface Replayed {
  original: StoredCapture;
  /** The first batch gives the names of these kernels. */
  edited?: string[];
  /** The dispatches whose setups the user has edited, to no effect on a replay. */
  unusedSetups?: string[];
  /** `feed` gives false once no more is wanted. */
  perform(feed: (batch: ReplayBatch) => boolean): Promise<ReplayEnd>;
}

/** A replay of a replay has the edits of both. */
export function titleOfReplay({ original: { header }, edited = [] }: Replayed): string {
  const [subject, earlier = ''] = labelOfRun(header)
    .replace(/^(capture|replay of) /, '')
    .split(EDITS);
  const kernels = [...new Set([...earlier.split(', '), ...edited])].filter(Boolean).join(', ');
  return `replay of ${subject}${kernels && EDITS + kernels}`.slice(0, 200);
}

/** `contentsOf` has the uploads and the read-backs of what is being replayed. */
export function takeBatch(
  { contents, entries }: ReplayBatch,
  contentsOf: (hash: string) => Bytes | undefined,
  listener: Pick<Listener, 'onContents' | 'onEntry'>,
): void {
  for (const [hash, bytes] of contents) listener.onContents(hash, bytes);
  for (const entry of entries) {
    if ((entry.kind === 'upload' || entry.kind === 'read') && entry.contents !== undefined)
      listener.onContents(entry.contents, contentsOf(entry.contents));
    listener.onEntry(RECORDER, entry, 0);
  }
}

export function startReplay(replayed: Replayed, listener: Listener): Subject {
  const { original, unusedSetups } = replayed;
  const { id, adapter, capture, cases, createdAt } = original.header;
  const dispatches = cases.flatMap(({ dispatch }) => dispatch ?? []);
  const before = {
    of: id,
    adapter: adapter.name,
    capturedAt: capture?.replay?.capturedAt ?? createdAt,
    ...(unusedSetups?.length ? { unusedSetups } : {}),
    findingsBefore: tracedFindingsOf(capture!, dispatches),
  };
  let reached: string[] | undefined;
  let isStopped = false;

  function feed(batch: ReplayBatch): boolean {
    if (isStopped) return false;
    replayed.edited ??= batch.edited;
    if (batch.reached?.length) ({ reached } = batch);
    if (batch.shaders) before.findingsBefore = throughEdits(before.findingsBefore, batch.shaders);
    takeBatch(batch, (hash) => original.readContents(hash), listener);
    return true;
  }

  let stop = (): void => undefined;
  const stopped = new Promise<ReplayEnd>((resolve) => {
    stop = () => {
      isStopped = true;
      resolve({ caveats: [STOPPED] });
    };
  });

  const ended = Promise.race([stopped, replayed.perform(feed)]).then(({ changes, caveats, failure }) => {
    listener.onReplayed({ ...before, edited: replayed.edited ?? [], reached, changes }, caveats);
    return failure;
  });
  // A replay cannot pause, so a capture changes its filter only to stop it.
  return { ended, setFilter: stop, catchUp: () => undefined, stop };
}

// Runs one capture at a time for the window, and sends it the status a few times a second.
import { stripVTControlCharacters } from 'node:util';
import { LRUCache } from 'lru-cache';
import { messageOf, problemsOf, refuse } from '@core/problem';
import type { CaseResult } from '@core/record/record';
import { findProducer, findValuesOf } from '@core/surface/main';
import { Capture, type CaptureOptions } from '../capture/capture';
import { readExcerpt } from '../capture/host-file';
import { StoredCapture } from '../capture/stored-capture';
import { memorableTextOf, type Target, typedTarget } from '../capture/target';
import type { RunStore } from '../store/run-store';
import type { CaptureCall, CaptureStatus } from './capture-calls';
import type { AppEvent, ArgumentOf, Handlers, ResultOf } from './contract';

const MOST_OUTPUT_CHARACTERS = 20_000;
/** A replay reads one capture call after call, and its uploads may take a gigabyte. */
const RECENTLY_READ = { max: 2, ttl: 30_000, ttlAutopurge: true, updateAgeOnGet: true };

export function captureHandlers(
  store: () => RunStore,
  send: (event: AppEvent) => void,
): Pick<Handlers, CaptureCall> {
  let capture: Capture | undefined;
  let status: CaptureStatus | undefined;
  let replay:
    { feed(batch: ArgumentOf<'feedReplay'>): boolean; end(end: ArgumentOf<'endReplay'>): void } | undefined;

  let calls: ResultOf<'takeCalls'>;

  const recent = new LRUCache<string, StoredCapture>(RECENTLY_READ);

  function stored(run: string): StoredCapture {
    const found = recent.get(run) ?? new StoredCapture(store(), run);
    if (run !== status?.run || status.phase === 'ended') recent.set(run, found);
    return found;
  }

  function update(change: Partial<CaptureStatus> = {}): CaptureStatus {
    const { header, intake, progress, isRunning, isReplaying } = capture!;
    // The replay of a program's calls is a part of the checks: there is no program left to stop.
    const phase = isRunning && !isReplaying ? (intake.isOpen ? 'running' : 'stopping') : 'checking';
    const counts = {
      submitted: capture!.submitted,
      ...progress,
    };
    status = {
      output: '',
      ...status,
      ...counts,
      phase,
      run: header?.id,
      isPaused: Boolean(intake.filter.isPaused),
      isReplay: replay !== undefined,
      wantsReplay: isRunning && calls !== undefined,
      ...change,
    };
    send({ kind: 'capture', status });
    return status;
  }

  function start(target: Target, options: Pick<CaptureOptions, 'isPaused' | 'only'> = {}): void {
    if (status && status.phase !== 'ended') refuse('A capture is under way. Stop that one first.');
    const decoder = new TextDecoder();
    status = undefined;
    replay = calls = undefined;
    capture = new Capture(target, store(), {
      ...options,
      isWatched: true,
      replayer({ log }, options, feed) {
        calls = { log, options };
        return new Promise((end) => (replay = { feed, end }));
      },
      onOutput(output) {
        const text = typeof output === 'string' ? output : decoder.decode(output, { stream: true });
        status &&= {
          ...status,
          output: (status.output + stripVTControlCharacters(text)).slice(-MOST_OUTPUT_CHARACTERS),
        };
      },
      onStored: (_, dropped) => void update({ dropped }),
    });
    capture.run().then(
      () => update({ phase: 'ended', dropped: undefined }),
      (error: unknown) =>
        update({ phase: 'ended', failure: messageOf(error), ...(isDeleted(error) && { run: undefined }) }),
    );
  }

  return {
    startCapture({ isPaused, only, ...typed }) {
      const target = typedTarget(typed);
      start(target, { isPaused, only: only.trim() || undefined });
      return { ...update(), memorable: memorableTextOf(target) };
    },
    startReplay({ run, unusedSetups }) {
      start({
        original: stored(run),
        unusedSetups,
        perform: (feed) => new Promise((end) => (replay = { feed, end })),
      });
      update();
    },
    takeCalls() {
      const taken = calls;
      calls = undefined;
      return taken;
    },
    feedReplay: (batch) => replay?.feed(batch) ?? false,
    endReplay: (end) => replay?.end(end),
    steerCapture({ action }) {
      if (!capture || status?.phase === 'ended') return;
      if (action === 'stop' || action === 'cancel') capture[action]();
      else capture.setPaused(action === 'pause');
      update();
    },
    captureStatus: () => status,
    findProducer({ run, replayed, ...cell }) {
      const own = stored(run);
      const readDispatch = (number: number): CaseResult | undefined =>
        replayed.find(({ dispatch }) => dispatch?.number === number) ?? own.readDispatch(number);
      return findProducer({ log: own.log, readDispatch }, cell);
    },
    findValues: ({ run, position, finding }) => findValuesOf(store().readCase(run, position), finding),
    readLog: ({ run }) => stored(run).log,
    readLogSince: ({ run, part }) => store().readLogSince(run, part),
    readContents: ({ run, hashes }) =>
      hashes.map((hash) => (run ? stored(run).readContents(hash) : capture?.calls.intake.contents.get(hash))),
    readDispatch: ({ run, number }) => stored(run).readDispatch(number),
    readHostFile: ({ run, host }) => readExcerpt(store().readHostFolder(run), host),
    saveHostFolder: ({ run, folder }) => store().saveHostFolder(run, folder),
    readCost: ({ run }) => store().readCost(run),
    saveCost: ({ run, cost }) => store().saveCost(run, cost),
  };
}

function isDeleted(error: unknown): boolean {
  return problemsOf(error).some(({ kind }) => kind === 'deleted');
}

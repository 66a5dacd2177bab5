// The part of the contract that captures a program.
import type { Dropped } from '@core/history/history';
import { hostLineSchema, problemSchema } from '@core/problem';
import { type Cost, costSchema } from '@core/record/cost';
import { type EventLog, hashSchema } from '@core/record/events';
import { caseResultSchema, type Performed } from '@core/record/record';
import { replaySchema } from '@core/record/replay';
import { type Bytes, z } from '@core/schema';
import {
  type FindingValues,
  type Producer,
  replayBatchSchema,
  replayEndSchema,
  type ReplayOptions,
} from '@core/surface/main';

/** The lines around a call, from the program's own file. */
export interface HostExcerpt {
  /** It is undefined if the capture was made elsewhere, and the user has not chosen one. */
  folder: string | undefined;
  /** It is absent if the folder has no such file. `first` is the number of the first of `lines`. */
  text?: { first: number; lines: string[]; changedAt: number };
}

const runId = z.object({ run: z.string() });

export const CAPTURE_ARGUMENTS = {
  /** `text` is an address or a command. It comes from the field that the user types it in, and from nowhere else. */
  startCapture: z.object({
    text: z.string(),
    folder: z.string(),
    /** The DevTools address of a running browser. `text` then chooses its pages. */
    browser: z.string().optional(),
    reload: z.boolean().optional(),
    only: z.string(),
    isPaused: z.boolean(),
  }),
  /** `stop` ends the program, and `cancel` the checks too. */
  steerCapture: z.object({ action: z.enum(['pause', 'resume', 'stop', 'cancel']) }),
  captureStatus: z.undefined(),
  /** `replayed` has dispatches that the capture did not keep, and that a replay gave. */
  findProducer: runId.extend({
    number: z.int(),
    buffer: z.string(),
    scalar: z.int().min(0),
    replayed: z.array(caseResultSchema),
  }),
  findValues: runId.extend({ position: z.int().min(0), finding: problemSchema }),

  /** The window's GPU performs a replay, and the host checks and stores it as it does a capture. */
  startReplay: runId.extend({ unusedSetups: replaySchema.shape.unusedSetups }),
  /** This gives the calls that `wantsReplay` announces, once. Their contents are read as those of the run ''. */
  takeCalls: z.undefined(),
  feedReplay: replayBatchSchema,
  endReplay: replayEndSchema,

  readLog: runId,
  /** This gives the stored parts of the log from the position `part` on, for a reader that has those before it. */
  readLogSince: runId.extend({ part: z.int().min(0) }),
  readContents: runId.extend({ hashes: z.array(hashSchema) }),
  readDispatch: runId.extend({ number: z.int() }),
  readHostFile: runId.extend({ host: hostLineSchema }),
  /** `folder` comes from the user's own choice, and never from a run. */
  saveHostFolder: runId.extend({ folder: z.string().min(1) }),
  readCost: runId,
  saveCost: runId.extend({ cost: costSchema }),
};
export type CaptureCall = keyof typeof CAPTURE_ARGUMENTS;

export const testToSaveSchema = z.object({
  folder: z.string(),
  /** The dispatch's number starts the names of the test's files. */
  number: z.int().min(0),
  result: caseResultSchema,
  overwrite: z.boolean().optional(),
});
export type TestToSave = z.infer<typeof testToSaveSchema>;

export interface SavedTest {
  file: string;
  /** The test expects the values of these buffers. */
  expected: string[];
  /** These files are there with other contents. If there are any, nothing was written. */
  clashes: string[];
}

export interface CaptureStatus {
  phase: 'running' | 'stopping' | 'checking' | 'ended';
  isPaused: boolean;
  isReplay: boolean;
  /** The program has ended, and the window is to replay its calls. */
  wantsReplay: boolean;
  /** The run exists from the first dispatch on. */
  run: string | undefined;
  /** These numbers count dispatches. */
  submitted: number;
  arrived: number;
  stored: number;
  /** This is the tail of the program's output. */
  output: string;
  dropped?: Dropped;
  failure?: string;
}

export interface CaptureResults {
  /** `memorable` is as much of the address or the command as may be written to disk. */
  startCapture: CaptureStatus & { memorable: string };
  /** This describes the latest capture since the host started. */
  captureStatus: CaptureStatus | undefined;
  findProducer: Producer;
  findValues: FindingValues;
  /** The result is false once no more is wanted. */
  feedReplay: boolean;
  takeCalls: { log: EventLog; options: ReplayOptions } | undefined;
  readLog: EventLog;
  readLogSince: EventLog[];
  readContents: (Bytes | undefined)[];
  readDispatch: Performed | undefined;
  readHostFile: HostExcerpt;
  readCost: Cost | undefined;
}

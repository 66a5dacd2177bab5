// The whole of what passes between the window and the Node side, through either host.
import type { Runtime } from '@core/gpu/adapter';
import type { Problem } from '@core/problem';
import {
  type CaseResult,
  caseResultSchema,
  type Run,
  runHeaderSchema,
  type RunListing,
} from '@core/run/record';
import { type Bytes, bytesSchema, z } from '@core/schema';
import type { CommandId } from './commands';
import { type Preferences, preferencesSchema, tabSchema, type TabState } from './workspace-state';

const nothing = z.undefined();
const beside = z.object({ kernel: z.string(), name: z.string() });
const runId = z.object({ run: z.string() });

export const ARGUMENTS = {
  start: nothing,
  savePreferences: preferencesSchema,
  saveTab: tabSchema,
  forgetTab: z.object({ id: z.string() }),

  chooseKernels: nothing,
  chooseKernelTarget: z.object({ name: z.string() }),
  listFolder: z.object({ path: z.string().optional() }),
  openKernel: z.object({ path: z.string() }),
  closeKernel: z.object({ path: z.string() }),
  readBeside: beside,
  /** `base` is the text that the file should hold now, and is absent if there should be no file. */
  writeBeside: beside.extend({ text: z.string(), base: z.string().optional() }),
  saveExport: z.object({ name: z.string(), bytes: bytesSchema }),

  appendCases: z.object({ header: runHeaderSchema, cases: z.array(caseResultSchema) }),
  listRuns: z.object({ limit: z.int().min(1), offset: z.int().min(0) }),
  readRun: runId,
  readCase: runId.extend({ position: z.int().min(0) }),
  deleteRun: runId,
  renderReport: runId,

  relaunch: nothing,
};

export interface Launch {
  /** Without them, the window shows a picker of its own and exports by download. */
  nativeDialogs: boolean;
  runtime: Runtime;
  /** Absent on a first launch. */
  preferences: Preferences | undefined;
  tabs: TabState[];
  recent: string[];
  /** The kernels named on the command line. */
  requested: string[];
}

export interface FolderListing {
  path: string;
  entries: { name: string; path: string; isFolder: boolean }[];
}

interface Results {
  start: Launch;
  chooseKernels: string[];
  chooseKernelTarget: string | undefined;
  listFolder: FolderListing;
  openKernel: { path: string; file: string; recent: string[] };
  readBeside: Bytes | undefined;
  writeBeside: 'saved' | 'changed-on-disk';
  /** Where it was written, unless the user declined. */
  saveExport: string | undefined;
  listRuns: RunListing[];
  readRun: Run;
  readCase: CaseResult;
  renderReport: string;
}

export type CallName = keyof typeof ARGUMENTS;
export type ArgumentOf<Name extends CallName> = z.infer<(typeof ARGUMENTS)[Name]>;
export type ResultOf<Name extends CallName> = Name extends keyof Results ? Results[Name] : void;

/** An error would lose its problems on the way, so it travels as a value. */
export type Reply = { result?: unknown; problems?: Problem[] };

export type AppEvent =
  | { kind: 'file-changed'; kernel: string; name: string }
  | { kind: 'open-requested'; path: string }
  | { kind: 'command'; command: CommandId }
  | { kind: 'gpu-process-gone'; reason: string };

/** What the preload exposes, and what the window builds over HTTP where there is none. */
export interface Bridge {
  call(name: CallName, argument: unknown): Promise<Reply>;
  listen(listener: (event: AppEvent) => void): void;
  /** Opens files that were dropped on the window. Absent where their paths cannot be known. */
  openDropped?(file: File): void;
}

// The whole of what passes between the window and the Node side, through either host.
import type { FullComparison } from '@core/history/comparison/captures/captures';
import {
  type Dropped,
  type KeptCase,
  type Run,
  runAnnotationsSchema,
  type TakenName,
  runFilterSchema,
  type RunListing,
  type StoreStatus,
  type TrendPoint,
} from '@core/history/history';
import type { Problem } from '@core/problem';
import {
  caseResultSchema,
  type Performed,
  plannedCasesSchema,
  type RunHeader,
  runHeaderSchema,
} from '@core/record/record';
import { type Identity, identitySchema } from '@core/record/identity';
import { type Job, requestSchema } from '@core/record/request';
import { type Bytes, bytesSchema, z } from '@core/schema';
import { adapterInfoSchema, profileSchema, type Runtime } from '@core/surface/main';
import {
  CAPTURE_ARGUMENTS,
  type CaptureResults,
  type CaptureStatus,
  type SavedTest,
  testToSaveSchema,
} from './capture-calls';
import type { CommandId } from './commands';
import { type Preferences, preferencesSchema, tabRevisionSchema, type TabState } from './workspace-state';

const nothing = z.undefined();
const beside = z.object({ kernel: z.string(), name: z.string() });
/** A kernel stays open until each window that opened it has closed it. */
const heldKernel = z.object({ path: z.string(), window: z.string().optional() });
const runId = z.object({ run: z.string() });
const test = z.object({ id: z.string(), identity: identitySchema.optional(), path: z.string().optional() });
const runPair = z.object({ before: z.string(), after: z.string() });
const runIds = z.object({ runs: z.array(z.string()).min(1) });

const HISTORY_ARGUMENTS = {
  appendCases: z.object({
    header: runHeaderSchema,
    cases: z.array(caseResultSchema.extend({ request: requestSchema })),
    plannedCases: plannedCasesSchema.optional(),
  }),
  listRuns: z.object({ filter: runFilterSchema, limit: z.int().min(1) }),
  findMissingRuns: runIds,
  readRun: runId,
  readCase: runId.extend({ position: z.int().min(0) }),
  readJobs: runId,
  readTrend: test,
  /** The result has a list for each of `files`. */
  readFileVerdicts: z.object({
    files: z.array(z.object({ identity: identitySchema, inputsHashes: z.array(z.string()) })),
    adapter: z.string(),
    subgroupSize: z.int().optional(),
  }),
  readCatalogVerdicts: z.object({ adapter: adapterInfoSchema }),
  annotateRun: runId.extend({ annotations: runAnnotationsSchema.partial() }),
  /** `unlessAnnotated` spares a run that has been named, noted or pinned. */
  deleteRuns: runIds.extend({ unlessAnnotated: z.boolean() }),
  storeStatus: nothing,
  capStore: z.object({ bytes: z.int().min(2 ** 20) }),

  findBaseline: runId,
  compareRuns: runPair,

  /** `previousProfile` is what the window shows as Before, beside the run's own profile. */
  renderReport: runIds.extend({ previousProfile: profileSchema.optional() }),
  /** Reports on chosen cases from any runs. `planned` also counts those that have not run. */
  renderSelection: z.object({
    title: z.string(),
    cases: z.array(runId.extend({ position: z.int().min(0) })).min(1),
    planned: z.int(),
  }),
  renderComparison: runPair,
  /** Reports on a test in these of its runs. */
  renderTrend: test.extend(runIds.shape),
  exportRuns: runIds,
  importRuns: z.object({ name: z.string(), bytes: bytesSchema }),
};
export type HistoryCall = keyof typeof HISTORY_ARGUMENTS;

export const ARGUMENTS = {
  start: nothing,
  savePreferences: preferencesSchema,
  saveTab: tabRevisionSchema,
  forgetTab: z.object({ id: z.string(), revision: z.string().optional() }),

  chooseKernels: nothing,
  chooseKernelTarget: z.object({ name: z.string() }),
  listFolder: z.object({ path: z.string().optional() }),
  /** `isQuiet` leaves the recent files as they are. */
  openKernel: heldKernel.extend({ isQuiet: z.boolean().optional() }),
  closeKernel: heldKernel,
  identifyKernel: z.object({ path: z.string() }),
  locateBeside: beside,
  readBeside: beside,
  /** `base` is the text or the bytes that the file should hold now, and is absent if there should be no file. */
  writeBeside: beside.extend({ text: z.string(), base: z.union([z.string(), bytesSchema]).optional() }),
  /** Either all the files are written, or none is. */
  writeAllBeside: z.object({ kernel: z.string(), files: z.record(z.string(), bytesSchema) }),
  writeExpected: beside.extend({ bytes: bytesSchema }),
  saveExport: z.object({ name: z.string(), bytes: bytesSchema }),
  saveAsTest: testToSaveSchema,

  chooseFolder: nothing,
  openFolder: z.object({ path: z.string() }),
  closeFolder: z.object({ path: z.string() }),
  openedFolders: nothing,
  listTestedKernels: z.object({ folder: z.string() }),
  listShaders: z.object({ folder: z.string() }),
  /** `kernel` is a path from the folder. */
  readInFolder: beside.extend({ folder: z.string() }),
  locateInFolder: beside.extend({ folder: z.string() }),

  ...HISTORY_ARGUMENTS,
  ...CAPTURE_ARGUMENTS,

  relaunch: nothing,
};

export interface Launch {
  /** Without native dialogs, the window shows a picker of its own and exports by download. */
  nativeDialogs: boolean;
  runtime: Runtime;
  /** A first launch has no preferences. */
  preferences: Preferences | undefined;
  tabs: TabState[];
  recent: string[];
  /** These kernels were named on the command line. */
  requested: string[];
}

export interface FolderListing {
  path: string;
  entries: { name: string; path: string; isFolder: boolean }[];
}

interface Results extends CaptureResults {
  start: Launch;
  chooseKernels: string[];
  chooseKernelTarget: string | undefined;
  listFolder: FolderListing;
  openKernel: { path: string; file: string; recent: string[] };
  /** The result is the file's path with links followed, whether or not it exists. */
  locateBeside: string;
  identifyKernel: Identity;
  readBeside: Bytes | undefined;
  writeBeside: 'saved' | 'changed-on-disk';
  /** The result is the path that was written, unless the user declined. */
  saveExport: string | undefined;
  saveAsTest: SavedTest;
  chooseFolder: string | undefined;
  /** The result is false if the path is not a folder. */
  openFolder: boolean;
  openedFolders: string[];
  listTestedKernels: { name: string; identity: Identity }[];
  listShaders: string[];
  readInFolder: Bytes | undefined;
  locateInFolder: string;
  appendCases: Dropped | undefined;
  /** A run of one case has that case's `identity.local` as its `file`. */
  listRuns: (RunListing & { file?: string })[];
  findMissingRuns: string[];
  readRun: Run;
  readCase: { header: RunHeader; result: Performed };
  readJobs: Job[];
  readTrend: TrendPoint[];
  readFileVerdicts: TrendPoint[][];
  readCatalogVerdicts: KeptCase[];
  storeStatus: StoreStatus;
  capStore: Dropped | undefined;
  findBaseline: string | undefined;
  compareRuns: FullComparison;
  renderReport: string;
  renderSelection: string;
  renderComparison: string;
  renderTrend: string;
  exportRuns: Bytes;
  /** `runs` lists every run in the file, and `added` those that were new. */
  importRuns: {
    runs: string[];
    added: string[];
    takenNames: TakenName[];
    hiddenNames: TakenName[];
    dropped?: Dropped;
  };
}

export type CallName = keyof typeof ARGUMENTS;
export type ArgumentOf<Name extends CallName> = z.infer<(typeof ARGUMENTS)[Name]>;
export type ResultOf<Name extends CallName> = Name extends keyof Results ? Results[Name] : void;

export type Handlers = {
  [Name in CallName]: (argument: ArgumentOf<Name>) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

/** An error would lose its problems on the way, so it travels as a value. */
export type Reply = { result?: unknown; problems?: Problem[] };

export type AppEvent =
  | { kind: 'file-changed'; kernel: string; name: string }
  /** `key` is the result of `locateInFolder`. */
  | { kind: 'folder-file-changed'; key: string }
  | { kind: 'store-changed' }
  | { kind: 'tab-dropped'; revision: string }
  /** The bridge raises this itself when it loses the host. */
  | { kind: 'host-gone' }
  | { kind: 'open-requested'; path: string }
  | { kind: 'capture'; status: CaptureStatus }
  | { kind: 'command'; command: CommandId }
  | { kind: 'gpu-process-gone'; reason: string };

/** The window's connection to its host. The preload exposes it in Electron, and a browser builds it over HTTP. */
export interface Bridge {
  call(name: CallName, argument: unknown): Promise<Reply>;
  listen(listener: (event: AppEvent) => void): void;
  /** Opens a file that was dropped on the window. A browser lacks this, since it hides paths. */
  openDropped?(file: File): void;
}

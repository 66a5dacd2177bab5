// History: every run and its cases, in one SQLite file.
import { join } from 'node:path';
import type { Dropped, Run, RunAnnotations, StoreStatus, TakenName } from '@core/history/history';
import { refusalIn } from '@core/history/inputs';
import { LIMITS } from '@core/limits';
import { ProblemError, refuse, unlessRefused } from '@core/problem';
import { type Cost, costSchema } from '@core/record/cost';
import { type EventLog, eventLogSchema, joinLogs, type LogPart, logPartSchema } from '@core/record/events';
import { hostMistakesIn } from '@core/record/host-mistakes';
import { splitLargeOutputs } from '@core/record/large-outputs';
import {
  type CaseResult,
  type Performed,
  type PlannedCases,
  plannedCasesSchema,
  type RunHeader,
} from '@core/record/record';
import type { Job } from '@core/record/request';
import { shareable } from '@core/record/shareable';
import { z } from '@core/schema';
import { deviceKeyOf, tallyOf } from '@core/surface/main';
import { totalOf } from '@core/verdict';
import { formatBytes } from '@core/wording';
import { type Digest, digestOf, fromStored, toStored } from './case-form';
import { Database } from './database';
import { Parts } from './parts';
import { type CaseRow, keptCaseOf, runOf, type RunRow, tallyIn } from './rows';
import { LATEST, RunSearch } from './run-search';
import schema1 from './runs-1.sql?raw';
import { SizeCap } from './size-cap';
import { TestSearch } from './test-search';
import { upgradeStore } from './version-1';
import { addIdentities, identified } from './version-2';
import { addDevicesAndScopes } from './version-4';

/** A larger output would not fit one SQLite value, or one message to the window. */
const MOST_OUTPUT_BYTES = LIMITS.bufferBytes / 2;
const POLL_MILLISECONDS = 300;

/** The fourth changed only the digests, which the fifth makes anew. */
const MIGRATIONS = [schema1, upgradeStore, addIdentities, '', addDevicesAndScopes];

const hostFolderSchema = z.object({ path: z.string() }).optional();

/** A run that is being imported. */
export interface IncomingRun extends RunAnnotations {
  header: RunHeader;
  cases: () => Iterable<Performed>;
  logParts: () => Iterable<LogPart>;
}

export interface Adopted {
  /** These runs were new, or had new cases. */
  added: string[];
  takenNames: TakenName[];
  /** A newer run that was already here keeps each of these. */
  hiddenNames: TakenName[];
  dropped?: Dropped;
}

export class RunStore {
  readonly search: RunSearch;
  readonly tests: TestSearch;
  readonly cap: SizeCap;
  private readonly file: string;
  private readonly database: Database;
  private readonly parts: Parts;
  /** A run has one writer, so one of these that is missing has been deleted, perhaps by another process. */
  private readonly written = new Set<string>();
  private polling: NodeJS.Timeout | undefined;

  constructor(folder: string) {
    this.file = join(folder, 'runs.db');
    this.database = new Database(this.file, MIGRATIONS);
    this.parts = new Parts(this.database);
    this.search = new RunSearch(this.database);
    this.tests = new TestSearch(this.database);
    this.cap = new SizeCap(this.database);
  }

  /** Adds cases to a run, and starts the run if these are its first. They are safe once this returns. */
  append(header: RunHeader, cases: Performed[], plannedCases?: PlannedCases): Dropped | undefined {
    return this.extend(header, (row, isNew) => {
      if (plannedCases && isNew) this.parts.write(row.number, 'agenda', 0, plannedCases);
      const finished = totalOf(tallyIn(row).counts) + this.insertCases(row, cases);
      this.updateCapture(header);
      if (finished >= (header.planned ?? 0))
        this.database.run("DELETE FROM parts WHERE run = ? AND part = 'agenda'", row.number);
      return this.cap.enforce([header.id]);
    });
  }

  /** Adds to a capture's events, and starts the run if need be. */
  appendLog(header: RunHeader, part: LogPart): void {
    this.extend(header, (row) => this.insertLogPart(row, part));
  }

  /** Takes all or nothing. Of a run that it already has, it takes only the cases that finished since. */
  adopt(runs: IncomingRun[]): Adopted {
    return this.database.transaction(() => {
      const owners = new Map(runs.map(({ name }) => [name, name && this.search.named(name)]));
      const added = runs.flatMap(({ header, cases, logParts, ...annotations }) => {
        const known = this.findRow(header.id);
        if (known && runOf(known).createdAt !== header.createdAt)
          refuse(`Another run with the id ${header.id} is already here. Delete that one first.`);
        const row = known ?? this.insertRun(header);
        if (!known) this.writeAnnotations(header.id, annotations);
        const count = this.insertCases(row, cases(), totalOf(tallyIn(row).counts));
        let toSkip = this.parts.count(row.number, 'events');
        for (const part of logParts()) if (toSkip-- <= 0) this.insertLogPart(row, part);
        if (header.capture?.isFinished) this.updateCapture(header);
        return !known || count > 0 ? header.id : [];
      });
      const takenNames = [...owners].flatMap(([name, from]) => {
        const by = this.search.named(name);
        return from && by && by !== from ? { name, from, by } : [];
      });
      const ids = runs.map(({ header }) => header.id);
      const hiddenNames = ids.flatMap((from) => {
        const { name } = this.readHeader(from);
        const by = name && this.search.named(name);
        return by && !ids.includes(by) ? { name, from, by } : [];
      });
      return { added, takenNames, hiddenNames, dropped: this.cap.enforce(ids) };
    });
  }

  read(id: string): Run {
    const row = this.rowOf(id);
    const cases = this.database.all<CaseRow>(
      'SELECT * FROM cases WHERE run = ? ORDER BY position',
      row.number,
    );
    return { ...runOf(row), cases: cases.map((entry) => keptCaseOf(id, entry)) };
  }

  readHeader(id: string): Omit<Run, 'cases'> {
    return runOf(this.rowOf(id));
  }

  readCase(id: string, position: number): Performed {
    const row = this.rowOf(id);
    return this.unlessDamaged(id, () => {
      const record = this.readRecord(row, position);
      const large = this.parts.read(row.number, 'bulk', position);
      const result = identified(fromStored({ ...record, ...large }), runOf(row));
      if (large || !record.hadBulk) return result;
      return noting(
        result,
        `History's size cap took the outputs and traces on ${row.droppedAt?.slice(0, 10)}.`,
      );
    });
  }

  /** Reads what it takes to run a case again. A case whose files could not be read is refused again. */
  readJob(run: string, position: number): Job {
    const row = this.rowOf(run);
    const { id, identity, isEdited, kernel, request, problems, coverage } = this.unlessDamaged(run, () =>
      identified(fromStored(this.readRecord(row, position)), runOf(row)),
    );
    // Only a case of version 1 has no coverage, and its default inputs were never fitted.
    const isUnfitted = !coverage && request.task !== 'catalog';
    if (isUnfitted) kernel.setup = { ...kernel.setup, fitInputs: false };
    const refusal = refusalIn({ problems });
    return { id, identity, isEdited, kernel, request, refusal, hostMistakes: hostMistakesIn(problems) };
  }

  /** The log has no events for a run that is no capture, or for a capture of store version 1. */
  readLog(id: string): EventLog {
    return joinLogs(this.readLogSince(id, 0));
  }

  /** Reads the parts of the log from the position `first` on. */
  readLogSince(id: string, first: number): EventLog[] {
    const { number } = this.rowOf(id);
    const read = (_: unknown, index: number): EventLog =>
      eventLogSchema.parse(this.parts.read(number, 'events', first + index));
    return this.unlessDamaged(id, () =>
      Array.from({ length: this.parts.count(number, 'events') - first }, read),
    );
  }

  /** Reads the log as it was stored, with the contents of its uploads and read-backs. */
  *readLogParts(id: string): Generator<LogPart> {
    const { number } = this.rowOf(id);
    for (let position = 0; position < this.parts.count(number, 'events'); position++) {
      const read = (part: 'events' | 'contents'): unknown => this.parts.read(number, part, position);
      yield this.unlessDamaged(id, () =>
        logPartSchema.parse({ log: read('events'), contents: read('contents') }),
      );
    }
  }

  readCost(id: string): Cost | undefined {
    return costSchema.optional().parse(this.parts.read(this.rowOf(id).number, 'cost', 0));
  }

  /** A cost is no part of what the run found, so a new measurement replaces the last. */
  saveCost(id: string, cost: Cost): void {
    this.database.transaction(() => this.parts.write(this.rowOf(id).number, 'cost', 0, cost));
  }

  /** Reads where a capture's program is on this machine. No export or report carries that, and no import sets it. */
  readHostFolder(id: string): string | undefined {
    return hostFolderSchema.parse(this.parts.read(this.rowOf(id).number, 'folder', 0))?.path;
  }

  saveHostFolder(id: string, path: string): void {
    this.database.transaction(() => this.parts.write(this.rowOf(id).number, 'folder', 0, { path }));
  }

  /** Reads the planned cases that an interrupted run never reached. An export does not carry them. */
  readRemainder(id: string): PlannedCases | undefined {
    const row = this.rowOf(id);
    const plannedCases = plannedCasesSchema.optional().parse(this.parts.read(row.number, 'agenda', 0));
    return plannedCases && { ...plannedCases, ids: plannedCases.ids.slice(totalOf(tallyIn(row).counts)) };
  }

  annotate(id: string, annotations: Partial<RunAnnotations>): void {
    const { name = '' } = annotations;
    if (LATEST.test(name)) refuse(`"${name}" already means a run by its age. Choose another name.`);
    this.writeAnnotations(id, annotations);
  }

  /** `unlessAnnotated` spares a run that has been named, noted or pinned. */
  delete(ids: string[], { unlessAnnotated = false } = {}): void {
    const condition = unlessAnnotated ? "AND name = '' AND note = '' AND NOT pinned" : '';
    this.database.freeing(() => {
      for (const id of ids) this.database.run(`DELETE FROM runs WHERE id = ? ${condition}`, id);
    });
  }

  status(): StoreStatus {
    return { bytes: this.database.bytes(), capBytes: this.cap.bytes, adapters: this.search.adapters() };
  }

  /** Calls `listener` soon after any process has written to the store, until it is closed. */
  watch(listener: () => void): void {
    let seen = this.database.revision();
    const poll = (): void => {
      // A store that cannot be read is reported by the next call that needs it.
      const revision = unlessRefused(() => this.database.revision()) ?? seen;
      if (revision !== seen) listener();
      seen = revision;
    };
    this.polling = setInterval(poll, POLL_MILLISECONDS).unref();
  }

  close(): void {
    clearInterval(this.polling);
    this.database.close();
  }

  /** Writes to a run that is under way. If that has been deleted, it throws, which stops the run. */
  private extend<Result>(header: RunHeader, write: (row: RunRow, isNew: boolean) => Result): Result {
    const result = this.database.transaction(() => {
      const known = this.findRow(header.id);
      if (!known && this.written.has(header.id))
        refuse(`Run ${header.id} was deleted while it ran, so it has stopped.`, { kind: 'deleted' });
      return write(known ?? this.insertRun(header), !known);
    });
    this.written.add(header.id);
    return result;
  }

  private writeAnnotations(id: string, { name, note, pinned }: Partial<RunAnnotations>): void {
    this.database.run(
      `UPDATE runs SET name = coalesce(?, name), note = coalesce(?, note), pinned = coalesce(?, pinned)
        WHERE number = ?`,
      name ?? null,
      note ?? null,
      pinned === undefined ? null : Number(pinned),
      this.rowOf(id).number,
    );
  }

  private insertLogPart({ number }: RunRow, { log, contents }: LogPart): void {
    const position = this.parts.count(number, 'events');
    this.parts.write(number, 'events', position, log);
    this.parts.write(number, 'contents', position, contents);
  }

  private findRow(id: string): RunRow | undefined {
    return this.database.first<RunRow>('SELECT * FROM runs WHERE id = ?', id);
  }

  private rowOf(id: string): RunRow {
    return this.findRow(id) ?? refuse(`There is no run ${id}.`);
  }

  /** `hadBulk` says that the case was stored with large outputs. */
  private readRecord(row: RunRow, position: number): { hadBulk?: boolean } {
    return (
      this.parts.read(row.number, 'record', position) ??
      refuse(`Run ${row.id} has no case number ${position}.`)
    );
  }

  private unlessDamaged<Result>(id: string, read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      const advice = 'Other runs may be whole, and "lanescope export" saves them.';
      return refuse(
        `${this.file} is damaged where it holds run ${id}, and has been left as it is. ${advice}`,
      );
    }
  }

  private insertRun(header: RunHeader): RunRow {
    const { id, createdAt, title, adapter } = header;
    const values = [id, new Date(createdAt).toISOString(), title, adapter.name, deviceKeyOf(adapter.name)];
    this.database.run(
      'INSERT INTO runs (id, createdAt, title, adapter, device, header) VALUES (?, ?, ?, ?, ?, ?)',
      ...values,
      JSON.stringify(header),
    );
    return this.rowOf(id);
  }

  /** A capture learns what it has left out as it goes. Once it has finished, that is as fixed as the rest of a run. */
  private updateCapture({ id, capture }: RunHeader): void {
    if (!capture) return;
    this.database.run(
      `UPDATE runs SET header = json_set(header, '$.capture', json(?))
        WHERE id = ? AND json_extract(header, '$.capture.isFinished') IS NULL`,
      JSON.stringify(capture),
      id,
    );
  }

  /** Returns how many cases it added. */
  private insertCases(row: RunRow, cases: Iterable<CaseResult>, toSkip = 0): number {
    let tally = tallyIn(row);
    const header = runOf(row);
    const sources = new Set<string>();
    const first = totalOf(tally.counts);
    for (const result of cases) {
      if (toSkip-- > 0) continue;
      const own = identified(result, header);
      this.insertCase(row.number, totalOf(tally.counts), own, digestOf(own, header.adapter), sources);
      tally = tallyOf([result], tally);
    }
    this.database.run(
      'UPDATE runs SET counts = ?, gaps = ? WHERE number = ?',
      JSON.stringify(tally.counts),
      JSON.stringify(tally.gaps),
      row.number,
    );
    return totalOf(tally.counts) - first;
  }

  /** `used` are the blobs that the records of this batch are known to use. */
  private insertCase(
    run: number,
    position: number,
    result: CaseResult,
    digest: Digest,
    used: Set<string>,
  ): void {
    const { id, identity, kernel, verdict, summary } = shareable(result);
    const row = [run, position, id, kernel.file, verdict, summary, JSON.stringify(digest)];
    const file = [identity?.local ?? null, identity?.inProject ?? null];
    this.database.run('INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', ...row, ...file);
    const [lean, large] = splitLargeOutputs(withStorableOutput(result));
    this.parts.write(run, 'record', position, { ...toStored(lean), hadBulk: large && true }, used);
    if (!large) return;
    this.parts.write(run, 'bulk', position, large);
    this.database.run('UPDATE runs SET hasBulk = 1 WHERE number = ? AND NOT hasBulk', run);
  }
}

function withStorableOutput(result: CaseResult): CaseResult {
  const bytes = (result.output?.buffers ?? []).reduce((total, { before }) => total + before.length, 0);
  if (bytes <= MOST_OUTPUT_BYTES) return result;
  const cause = `The buffers were not kept: they take more than ${formatBytes(MOST_OUTPUT_BYTES)}.`;
  return noting({ ...result, output: undefined }, cause);
}

function noting<Case extends CaseResult>(result: Case, cause: string): Case {
  const message = `${cause} Run it again to see them.`;
  return { ...result, problems: [...result.problems, { severity: 'info', message }] };
}

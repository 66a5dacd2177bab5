import { join } from 'node:path';
import { LIMITS } from '@core/limits';
import { refuse } from '@core/problem';
import {
  type CaseResult,
  caseResultSchema,
  type CaseSummary,
  type Run,
  type RunHeader,
  runHeaderSchema,
  type RunListing,
} from '@core/run/record';
import { countVerdicts, overallVerdict, type VerdictCounts } from '@core/verdict';
import { formatBytes } from '@core/wording';
import { Blobs } from './blobs';
import { Database } from './database';
import schema1 from './runs-1.sql?raw';

/** A larger output would not fit one SQLite value, or one message to the window. */
const MOST_OUTPUT_BYTES = LIMITS.bufferBytes / 2;

interface RunRow {
  number: number;
  header: string;
  counts: string;
}

export class RunStore {
  private readonly database: Database;
  private readonly blobs: Blobs;

  constructor(folder: string) {
    this.database = new Database(join(folder, 'runs.db'), [schema1]);
    this.blobs = new Blobs(this.database);
  }

  /** Adds cases to a run, and starts the run if these are its first. They are safe once this returns. */
  append(header: RunHeader, cases: CaseResult[]): void {
    const { database } = this;
    database.transaction(() => {
      database.run(
        'INSERT OR IGNORE INTO runs (id, header) VALUES (?, ?)',
        header.id,
        JSON.stringify(header),
      );
      const { number, counts } = this.rowOf(header.id);
      const before = JSON.parse(counts) as VerdictCounts;
      const first = Object.values(before).reduce((total, count) => total + count, 0);
      cases.forEach((result, index) => this.insertCase(number, first + index, result));
      database.run(
        'UPDATE runs SET counts = ? WHERE number = ?',
        JSON.stringify(countVerdicts(cases, before)),
        number,
      );
    });
  }

  /** The newest first. */
  list(limit: number, offset = 0): RunListing[] {
    return this.database
      .all<RunRow>('SELECT * FROM runs ORDER BY number DESC LIMIT ? OFFSET ?', limit, offset)
      .map((row) => {
        const { adapter, ...header } = headerOf(row);
        const counts = JSON.parse(row.counts) as VerdictCounts;
        return {
          ...header,
          adapter: { name: adapter.name, software: adapter.software },
          counts,
          verdict: overallVerdict(counts),
        };
      });
  }

  /** The id that `text` stands for: `latest`, an id, or the start of just one. */
  resolve(text: string): string {
    const start = text.trim().toLowerCase();
    const matches =
      start === 'latest'
        ? this.list(1)
        : this.database.all<{ id: string }>(
            'SELECT id FROM runs WHERE id >= ? AND id < ? LIMIT 2',
            start,
            `${start}~`,
          );
    if (matches.length > 1) refuse(`More than one run starts with "${text}". Give more of the id.`);
    return matches.at(0)?.id ?? refuse(`There is no run "${text}". "lanescope runs" lists them.`);
  }

  read(id: string): Run {
    const row = this.rowOf(id);
    const cases = this.database.all<CaseSummary>(
      'SELECT id, verdict, summary FROM cases WHERE run = ? ORDER BY position',
      row.number,
    );
    return { ...headerOf(row), cases };
  }

  readCase(id: string, position: number): CaseResult {
    const row = this.database.first<CaseSummary & { record: ArrayBuffer; output: ArrayBuffer | null }>(
      'SELECT id, verdict, summary, record, output FROM cases WHERE run = ? AND position = ?',
      this.rowOf(id).number,
      position,
    );
    if (!row) return refuse(`Run ${id} has no case number ${position}.`);
    const { kernel, ...details } = this.blobs.unpack(row.record) as StoredDetails;
    return caseResultSchema.parse({
      ...row,
      ...details,
      kernel: { ...kernel, sources: mapValues(kernel.sources, (bytes) => Buffer.from(bytes).toString()) },
      output: row.output ? this.blobs.unpack(row.output) : undefined,
    });
  }

  delete(id: string): void {
    this.database.run('DELETE FROM runs WHERE id = ?', id);
  }

  close(): void {
    this.database.close();
  }

  private rowOf(id: string): RunRow {
    return (
      this.database.first<RunRow>('SELECT * FROM runs WHERE id = ?', id) ?? refuse(`There is no run ${id}.`)
    );
  }

  private insertCase(run: number, position: number, result: CaseResult): void {
    const { id, verdict, summary, output, kernel, ...rest } = withStorableOutput(result);
    const sources = mapValues(kernel.sources, (text) => Buffer.from(text));
    const parts = {
      record: this.blobs.pack({ ...rest, kernel: { ...kernel, sources } }),
      output: output && this.blobs.pack(output),
    };
    const row = [run, position, id, verdict, summary, parts.record.record, parts.output?.record ?? null];
    this.database.run('INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?)', ...row);
    for (const [part, packed] of Object.entries(parts)) {
      for (const hash of packed?.hashes ?? []) {
        this.database.run('INSERT OR IGNORE INTO blob_uses VALUES (?, ?, ?)', run, part, hash);
      }
    }
  }
}

/** Sources are bytes here, so that they become blobs. */
interface StoredDetails {
  kernel: { sources: Record<string, Uint8Array> };
}

function headerOf({ header }: RunRow): RunHeader {
  return runHeaderSchema.parse(JSON.parse(header));
}

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

function withStorableOutput(result: CaseResult): CaseResult {
  const bytes = (result.output?.buffers ?? []).reduce((total, { before }) => total + before.length, 0);
  if (bytes <= MOST_OUTPUT_BYTES) return result;
  const message = `The buffers were not kept: they take more than ${formatBytes(MOST_OUTPUT_BYTES)}. Run it again to see them.`;
  return { ...result, output: undefined, problems: [...result.problems, { severity: 'info', message }] };
}

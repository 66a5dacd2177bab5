// The one module that knows libsql. It keeps to calls that node:sqlite has too.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'libsql';
import { messageOf, ProblemError, refuse } from '@core/problem';

/** libsql aborts the process on a boolean. */
type Parameter = string | number | Uint8Array | null;

/** How long a write waits for another process's. */
const BUSY_MILLISECONDS = 30_000;

export class Database {
  private readonly connection: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  /** The file's version is the number of `migrations` that have run on it. */
  constructor(
    private readonly file: string,
    migrations: string[],
  ) {
    this.connection = this.explained(() => {
      mkdirSync(dirname(file), { recursive: true });
      return new Sqlite(file);
    });
    this.execute(`PRAGMA busy_timeout = ${BUSY_MILLISECONDS}; PRAGMA foreign_keys = ON`);
    if (this.version() > migrations.length) {
      refuse(`${file} was written by a newer Lanescope, and has been left as it is. Update Lanescope.`);
    }
    if (this.version() === migrations.length) return;
    this.execute('PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL');
    this.transaction(() => {
      for (const migration of migrations.slice(this.version())) this.execute(migration);
      this.execute(`PRAGMA user_version = ${migrations.length}`);
    });
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.explained(() => this.prepared(sql).all(parameters) as Row[]);
  }

  first<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.all<Row>(sql, ...parameters).at(0);
  }

  run(sql: string, ...parameters: Parameter[]): void {
    this.explained(() => this.prepared(sql).run(parameters));
  }

  transaction<Result>(work: () => Result): Result {
    this.execute('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.execute('COMMIT');
      return result;
    } finally {
      if (this.connection.inTransaction) this.execute('ROLLBACK');
    }
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
  }

  private version(): number {
    return this.first<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  }

  private execute(sql: string): void {
    this.explained(() => this.connection.exec(sql));
  }

  private prepared(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      const advice = 'LANESCOPE_HOME moves the data folder.';
      return refuse(`Lanescope cannot use ${this.file}: ${messageOf(error)}. ${advice}`, { kind: 'store' });
    }
  }
}

// Finds the runs of one test, by its identity.
import { sep } from 'node:path';
import type { Run, RunListing, TrendPoint } from '@core/history/history';
import { type Identity, type TestRef, variantOf } from '@core/record/identity';
import { deviceKeyOf } from '@core/surface/main';
import { totalOf } from '@core/verdict';
import type { Database } from './database';
import { type CaseRow, keptCaseOf } from './rows';
import { NEWEST_FIRST, NOT_EXCERPT } from './run-search';

const MOST_TREND_POINTS = 500;
const CASES = 'cases JOIN runs ON number = run';
/** This is `variantOf` in SQL. */
const VARIANT = `substr(cases.id, coalesce(
  nullif(instr(replace(lower(cases.id), '.wesl', '.wgsl') || '?', '.wgsl?'), 0) + length('.wgsl'),
  instr(cases.id || '?', '?')))`;
const OF_RUN = `runs.id AS runId, createdAt, adapter, device, json_extract(header, '$.options.isRerun') AS isRerun`;

type Row = CaseRow & {
  runId: string;
  createdAt: string;
  adapter: string;
  device: string;
  isRerun: number | null;
};

export class TestSearch {
  constructor(private readonly database: Database) {}

  /** Lists the different tests that have run under this id, the latest first. */
  named(id: string): TestRef[] {
    const sql = `SELECT cases.*, max(createdAt) FROM ${CASES} WHERE cases.id = ?
      GROUP BY coalesce(inProject, local) ORDER BY local ISNULL, createdAt DESC`;
    return this.database.all<Row>(sql, id).map((row) => ({ id, identity: keptCaseOf('', row).identity }));
  }

  /**
   * Reads a test in its latest runs, the oldest first. Early folder runs have no identity. They join by an id that
   * the test has had since, or by one that is an ending of its `path`; of several in one run, the longest. Without
   * a path, nothing says whether `k.wgsl` or `sub/k.wgsl` of such a run is meant, so neither is.
   */
  trend({ id, identity }: TestRef, path?: string): TrendPoint[] {
    const variant = variantOf(id);
    const ids = [id, ...endingsOf(path).map((name) => name + variant)];
    const sql = `WITH own AS (
        SELECT * FROM cases WHERE (local = ?1 OR inProject = ?2) AND ${VARIANT} = ?3
      ), found AS (
        SELECT * FROM own UNION ALL SELECT * FROM cases WHERE (local ISNULL OR ?1 ISNULL)
          AND id IN (SELECT value FROM json_each(?4) UNION SELECT id FROM own)
          AND NOT (?5 AND EXISTS (SELECT 1 FROM cases AS other
            WHERE other.run = cases.run AND substr(other.id, -length(cases.id) - 1) = '/' || cases.id))
      ) SELECT found.*, ${OF_RUN}, max(length(found.id))
      FROM found JOIN runs ON number = run WHERE ${NOT_EXCERPT}
      GROUP BY run ${NEWEST_FIRST} LIMIT ${MOST_TREND_POINTS}`;
    return this.database
      .all<Row>(
        sql,
        identity?.local ?? null,
        identity?.inProject ?? null,
        variant,
        JSON.stringify(ids),
        Number(Boolean(identity) && !path),
      )
      .map(pointOf)
      .reverse();
  }

  /** Lists the combinations of a file's sweep that have run, such as `?TILE=8`. */
  variants({ id, identity }: TestRef): string[] {
    const sql = `SELECT DISTINCT ${VARIANT} AS variant FROM cases
      WHERE local = ?1 OR inProject = ?2 OR (?1 ISNULL AND id > ?3 || '?' AND id < ?3 || '@')`;
    return this.database
      .all<{ variant: string }>(sql, identity?.local ?? null, identity?.inProject ?? null, id)
      .flatMap(({ variant }) => variant || []);
  }

  /** Reads the first case of each earlier run that has this one's title and shard, and shares a file with it. */
  alike({ id, title, createdAt, options }: Run): TrendPoint[] {
    const sql = `WITH own AS (SELECT local, inProject FROM ${CASES} WHERE runs.id = ?1)
      SELECT cases.*, ${OF_RUN} FROM ${CASES}
      WHERE position = 0 AND title = ?2 AND createdAt < ?3 AND ${NOT_EXCERPT}
        AND json_extract(header, '$.options.shard.index') IS ?4
        AND (local ISNULL OR EXISTS (SELECT 1 FROM cases AS other WHERE other.run = number
          AND (other.local IN (SELECT local FROM own) OR other.inProject IN (SELECT inProject FROM own))))
      ${NEWEST_FIRST} LIMIT ${MOST_TREND_POINTS}`;
    return this.database.all<Row>(sql, id, title, createdAt, options?.shard?.index ?? null).map(pointOf);
  }

  /** Gives the `identity.local` of a run's only case. */
  fileOf({ id, counts }: RunListing): string | undefined {
    const sql = `SELECT local FROM ${CASES} WHERE runs.id = ?`;
    return (totalOf(counts) === 1 && this.database.first<CaseRow>(sql, id)?.local) || undefined;
  }

  /**
   * Reads the runs that may stand for each test of this very file, the newest first: the latest with and without one of
   * `inputsHashes`, each with and without the checks for faults. Those of another checkout do not count.
   */
  latest({ local }: Identity, inputsHashes: string[], adapter: string, subgroupSize?: number): TrendPoint[] {
    const sql = `SELECT cases.*, ${OF_RUN}, max(createdAt) FROM ${CASES}
      WHERE local = ?1 AND +device = ?2 AND json_extract(digest, '$.isTestRun')
        AND json_extract(header, '$.options.isRerun') ISNULL
        AND (?3 ISNULL OR ?3 = json_extract(header, '$.adapter.subgroupSizes.min')
          AND ?3 = json_extract(header, '$.adapter.subgroupSizes.max'))
      GROUP BY ${VARIANT}, json_extract(digest, '$.inputsHash') IN (SELECT value FROM json_each(?4)),
        'faults' IN (SELECT value FROM json_each(digest, '$.scope.lookedFor'))
      ${NEWEST_FIRST}`;
    return this.database
      .all<Row>(sql, local, deviceKeyOf(adapter), subgroupSize ?? null, JSON.stringify(inputsHashes))
      .map(pointOf);
  }
}

function pointOf(row: Row): TrendPoint {
  const { runId, createdAt, adapter, device, isRerun } = row;
  return { ...keptCaseOf(runId, row), createdAt, adapter, device, isRerun: isRerun ? true : undefined };
}

function endingsOf(path: string | undefined): string[] {
  return path?.split(sep).map((_, start, parts) => parts.slice(start).join('/')) ?? [];
}

import type { KeptCase, RunFilter, RunListing } from '@core/history/history';
import { refuse } from '@core/problem';
import type { RunHeader } from '@core/record/record';
import { hasWords, wordsOf } from '@core/search';
import { type CatalogCase, deviceKeyOf, referenceAdapter, selectCases, textOfCase } from '@core/surface/main';
import { totalOf } from '@core/verdict';
import type { Database, Parameter } from './database';
import { type CaseRow, keptCaseOf, listingOf, runOf, type RunRow, tallyIn } from './rows';

export const NEWEST_FIRST = 'ORDER BY createdAt DESC, number DESC';
export const NOT_EXCERPT = "json_extract(header, '$.options.isExcerpt') ISNULL";
export const LATEST = /^latest(?:~(\d{1,9}))?$/i;

type Condition = [sql: string, ...parameters: Parameter[]];

let quickCatalog: CatalogCase[] | undefined;

/** The ways to find runs. None opens a case. */
export class RunSearch {
  constructor(private readonly database: Database) {}

  list(filter: RunFilter, limit: number): RunListing[] {
    const [where, ...parameters] = allOf(conditionsOf(filter));
    return this.database
      .all<RunRow>(`SELECT * FROM runs WHERE ${where} ${NEWEST_FIRST} LIMIT ?`, ...parameters, limit)
      .map((row) => listingOf(row, this.notableCasesOf(row)));
  }

  /** Resolves `text` to a run's id. It may be `latest`, `latest~N`, the newest run of that name, or the start of one id. */
  resolve(text: string): string {
    const start = text.trim().toLowerCase() || refuse('A run was named by empty text.');
    const [isLatest, back = 0] = LATEST.exec(start) ?? [];
    const named = isLatest
      ? this.ids(`WHERE ${NOT_EXCERPT} ${NEWEST_FIRST} LIMIT 1 OFFSET ?`, Number(back)).at(0)
      : this.named(text.trim());
    const matches = named ? [named] : this.ids('WHERE id >= ? AND id < ? LIMIT 2', start, `${start}~`);
    if (matches.length > 1) refuse(`More than one run starts with "${text}". Give more of the id.`);
    return matches.at(0) ?? refuse(`There is no run "${text}". "lanescope runs" lists them.`);
  }

  /** Finds the newest run of this name. */
  named(name: string): string | undefined {
    return this.ids(`WHERE name = ? ${NEWEST_FIRST} LIMIT 1`, name).at(0);
  }

  /** Lists those of the ids that no run has. */
  missing(ids: string[]): string[] {
    const sql = 'SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM runs)';
    return this.database.all<{ value: string }>(sql, JSON.stringify(ids)).map(({ value }) => value);
  }

  /** The newest run comes first. */
  catalogRuns(adapter: string): RunHeader[] {
    const sql = `SELECT * FROM runs WHERE device = ? AND json_extract(header, '$.options.isCatalog') ${NEWEST_FIRST}`;
    return this.database.all<RunRow>(sql, deviceKeyOf(adapter)).map(runOf);
  }

  /** Reads each case of these runs from the newest run that has it. */
  latestCases(runs: RunHeader[]): KeptCase[] {
    const sql = `SELECT cases.*, runs.id AS runId, max(createdAt) FROM runs JOIN cases ON number = run
      WHERE runs.id IN (SELECT value FROM json_each(?)) GROUP BY cases.id`;
    return this.database
      .all<CaseRow & { runId: string }>(sql, JSON.stringify(runs.map(({ id }) => id)))
      .map((row) => keptCaseOf(row.runId, row));
  }

  /** Gives each device's latest name. It hops through the index, where DISTINCT would read an entry for every run. */
  adapters(): string[] {
    const sql = `WITH RECURSIVE devices (key) AS (
        SELECT min(device) FROM runs
        UNION ALL SELECT (SELECT min(device) FROM runs WHERE device > key) FROM devices WHERE key NOTNULL
      ) SELECT (SELECT adapter FROM runs WHERE device = key ORDER BY createdAt DESC LIMIT 1) AS name
      FROM devices WHERE key NOTNULL`;
    return this.database.all<{ name: string }>(sql).map(({ name }) => name);
  }

  /** Reads a run's stand-ins, or its only case. The catalog and captures have neither, and may have many cases. */
  private notableCasesOf(row: RunRow): KeptCase[] {
    const { options, capture } = runOf(row);
    if (options?.isCatalog || capture) return [];
    const sql = `SELECT * FROM cases WHERE run = ? AND (? = 1 OR instr(digest, '"isStandIn"')) AND json_valid(digest)`;
    return this.database
      .all<CaseRow>(sql, row.number, totalOf(tallyIn(row).counts))
      .map((entry) => keptCaseOf(row.id, entry));
  }

  private ids(sql: string, ...parameters: Parameter[]): string[] {
    return this.database.all<{ id: string }>(`SELECT id FROM runs ${sql}`, ...parameters).map(({ id }) => id);
  }
}

function conditionsOf(filter: RunFilter): Condition[] {
  const { text = '', case: caseText, adapter, verdict, since, before, pinned, ids } = filter;
  const conditions = wordsOf(text).map((word) =>
    joined(' OR ', [
      contains(word, 'id', 'title', 'name', 'note'),
      isAdapter(word),
      hasCase([joined(' OR ', [isCase(word), ...isTestCalled(word)])]),
    ]),
  );
  if (adapter) conditions.push(isAdapter(adapter));
  if (verdict) conditions.push(['json_extract(counts, ?) > 0', `$.${verdict}`]);
  if (caseText) conditions.push(hasCase([isCase(caseText), verdict ? ['verdict = ?', verdict] : ['TRUE']]));
  if (since) conditions.push(['createdAt >= ?', new Date(since).toISOString()]);
  if (before) conditions.push(['createdAt < ?', new Date(before).toISOString()]);
  if (pinned) conditions.push(['pinned']);
  if (ids) conditions.push(['id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)]);
  return conditions;
}

/** LIKE knows the two cases of ASCII letters only, so each character becomes a class of GLOB. */
function contains(text: string, ...columns: string[]): Condition {
  const patterns = new Set(
    ['NFC', 'NFD'].map((form) => `*${Array.from(text.normalize(form), classOf).join('')}*`),
  );
  return joined(
    ' OR ',
    columns.flatMap((column) => [...patterns].map((pattern): Condition => [`${column} GLOB ?`, pattern])),
  );
}

function classOf(character: string): string {
  const cases = new Set([character, character.toLowerCase(), character.toUpperCase()]);
  const letters = [...cases].filter((each) => [...each].length === 1);
  return letters.length > 1 || '[?'.includes(character) ? `[${letters.join('')}]` : character;
}

/** Any of a card's names finds the runs under all of them. */
function isAdapter(text: string): Condition {
  const pattern = text.split('*').map(deviceKeyOf).join('*');
  return deviceKeyOf(text) ? contains(pattern, 'device') : contains(text, 'adapter');
}

function isCase(text: string): Condition {
  return contains(text, 'cases.id', 'file');
}

/** The catalog's tests that the word describes, as in its own search. */
function isTestCalled(word: string): Condition[] {
  quickCatalog ??= selectCases([], { full: false, adapter: referenceAdapter() });
  const described = quickCatalog.filter((entry) => hasWords(textOfCase(entry), word));
  const tests = new Set(described.flatMap(({ id }) => (hasWords(id, word) ? [] : id.replace(/\?.*/, '?*'))));
  return Array.from(tests, (pattern) => ['cases.id GLOB ?', pattern]);
}

function hasCase(conditions: Condition[]): Condition {
  const [where, ...parameters] = allOf(conditions);
  return [`EXISTS (SELECT 1 FROM cases WHERE run = number AND ${where})`, ...parameters];
}

function allOf(conditions: Condition[]): Condition {
  return joined(' AND ', [['TRUE'], ...conditions]);
}

function joined(operator: string, conditions: Condition[]): Condition {
  const parameters = conditions.flatMap(([, ...own]) => own);
  return [`(${conditions.map(([sql]) => sql).join(operator)})`, ...parameters];
}

// Lays out many runs as a table, with a row for each case and a column for each adapter.
import { groupBy } from '../../collections';
import { type AdapterInfo, describeSubgroupSizes, deviceKeyOf } from '../../gpu/adapter';
import { keysOfTest } from '../../record/identity';
import { isReference } from '../../reference/adapter';
import { byUrgency, countVerdicts, type VerdictCounts, VERDICTS } from '../../verdict';
import { plural } from '../../wording';
import type { KeptCase, Run } from '../history';
import { asAdaptersOwn, type Cell, doAdaptersDiffer, standingResultOf } from './cells';

const FITTED_PARAMETERS = /(?<=[?&])(subgroup|elements|iterations|trials)=\d+/g;
const COLLATOR = new Intl.Collator('en', { numeric: true });

/** Numbers within the ids sort by value. */
export function compareIds(a: string, b: string): number {
  return COLLATOR.compare(a, b);
}

export interface MatrixRow {
  /** The id is a query that selects the row's cases. */
  id: string;
  /** There is one cell for each column. */
  cells: (KeptCase | undefined)[];
  /** Whether the adapters that ran it gave different verdicts, in what their runs had in common. */
  differs: boolean;
  /** Whether the verdicts differ only because the runs looked for different things. */
  checksDiffer: boolean;
  /** Whether they also ran different sources, setups or data, so that the adapters may not be the cause. */
  kernelsDiffer: boolean;
}

export interface Matrix {
  columns: { label: string; counts: VerdictCounts }[];
  /** Failures come first, and then the rows that differ. */
  rows: MatrixRow[];
}

/** Lists what sets adapters apart, the most significant trait first. */
function traitsOf(adapter: AdapterInfo): string[] {
  const { name, description, runtime, flags } = adapter;
  return [name, describeSubgroupSizes(adapter), description, runtime, flags.join(' ')];
}

export function adapterKey({ adapter }: Pick<Run, 'adapter'>): string {
  const [name, ...others] = traitsOf(adapter);
  return JSON.stringify([deviceKeyOf(name), ...others]);
}

/**
 * Where an adapter ran a case more than once, `standingResultOf` picks one. Cases that differ only in how they were
 * fitted to an adapter share a row, and a cell has the worst of them. An edited case says nothing of its adapter.
 */
export function matrixOf(runs: Run[]): Matrix {
  const adapters = new Map(runs.map((run) => [adapterKey(run), run.adapter]));
  const areReferences = Array.from(adapters.values(), isReference);
  const inOrder = runs.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  const ids = rowIdsOf(inOrder.flatMap((run) => run.cases));
  const latest = Array.from(adapters.keys(), (key) => {
    const cases = inOrder.flatMap((run) => (adapterKey(run) === key ? run.cases : []));
    const unedited = cases.filter(({ isEdited }) => !isEdited);
    return Array.from(
      groupBy(unedited, (entry) => ids.get(entry)!),
      ([row, results]) => ({ row, ...asAdaptersOwn(standingResultOf(results)) }),
    );
  });

  const byRow = new Map<string, MatrixRow['cells']>();
  latest.forEach((cases, column) => {
    for (const { row, ...entry } of cases.toSorted(byUrgency)) {
      const id = row.replace(FITTED_PARAMETERS, '$1=*');
      const cells = byRow.get(id) ?? latest.map(() => undefined);
      byRow.set(id, cells.with(column, cells[column] ?? entry));
    }
  });
  const rows = Array.from(byRow, ([id, cells]): MatrixRow => {
    const verdicts = new Set(cells.flatMap((cell) => cell?.verdict ?? []));
    // The catalog fits its kernels to each adapter, so only a user's files are held to one hash.
    const kernels = new Set(
      cells.flatMap((cell) => (cell?.identity && (cell.unsizedHash ?? cell.kernelHash)) ?? []),
    );
    const differs = doAdaptersDiffer(
      cells.flatMap((cell, column): Cell[] =>
        cell ? [{ ...cell, isReference: areReferences[column] }] : [],
      ),
    );
    const checksDiffer = !differs && verdicts.size > 1;
    return { id, cells, differs, checksDiffer, kernelsDiffer: differs && kernels.size > 1 };
  }).sort((a, b) => rankOf(a) - rankOf(b) || compareIds(a.id, b.id));

  const columns = Array.from(adapters.values(), traitsOf).map((traits, column, all) => ({
    label: labelAmong(traits, all),
    counts: countVerdicts(latest[column]),
  }));
  return { columns, rows };
}

/** Says why a row's verdicts may differ, other than by their adapters. */
export function caveatOfRow({ checksDiffer, kernelsDiffer }: MatrixRow): string | undefined {
  if (checksDiffer) return 'other checks';
  return kernelsDiffer ? 'other source or setup' : undefined;
}

export function describeKernelDifferences({ rows }: Matrix): string | undefined {
  const { length } = rows.filter(({ kernelsDiffer }) => kernelsDiffer);
  if (length === 0) return undefined;
  return `In ${plural(length, 'case')}, the runs had different sources or setups, so the adapter may not be the cause.`;
}

/** A test is listed under the first id that it ran by. Other projects' files with that id are numbered. */
function rowIdsOf(cases: KeptCase[]): Map<KeptCase, string> {
  const byKey = new Map<string, string>();
  const namesakes = new Map<string, number>();
  function newIdOf({ id, identity }: KeptCase): string {
    if (!identity?.inProject) return id;
    const number = (namesakes.get(id) ?? 0) + 1;
    namesakes.set(id, number);
    return number > 1 ? `${id} (${number})` : id;
  }
  return new Map(
    cases.map((entry) => {
      const keys = keysOfTest(entry);
      const id = keys.map((key) => byKey.get(key)).find(Boolean) ?? newIdOf(entry);
      for (const key of keys) byKey.set(key, id);
      return [entry, id];
    }),
  );
}

/** Rows rank by their worst verdict, then by whether they differ, and then by whether every adapter ran them. */
function rankOf({ cells, differs }: MatrixRow): number {
  const worst = Math.min(
    ...cells.map((cell) => VERDICTS.indexOf(cell?.verdict ?? 'pass')),
    VERDICTS.indexOf('pass'),
  );
  return 3 * worst + (differs ? 0 : cells.every(Boolean) ? 1 : 2);
}

/** A label is the adapter's name, and whatever tells it from other columns of that device. */
function labelAmong(traits: string[], all: string[][]): string {
  const namesakes = all.filter(([name]) => deviceKeyOf(name) === deviceKeyOf(traits[0]));
  return traits
    .filter((trait, index) => index === 0 || namesakes.some((other) => other[index] !== trait))
    .join(', ');
}

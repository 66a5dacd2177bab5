// Many runs as cases against adapters.
import { type AdapterInfo, describeSubgroupSizes } from '../../gpu/adapter';
import { countVerdicts, type VerdictCounts, VERDICTS } from '../../verdict';
import type { KeptCase, Run } from '../history';

export interface MatrixRow {
  id: string;
  /** By column. */
  cells: (KeptCase | undefined)[];
  /** Whether the adapters that ran it gave different verdicts. */
  differs: boolean;
}

export interface Matrix {
  columns: { label: string; counts: VerdictCounts }[];
  /** Failures first, and then the rows that differ. */
  rows: MatrixRow[];
}

/** What sets adapters apart, from the most telling on. */
function traitsOf(adapter: AdapterInfo): string[] {
  const { name, description, runtime, flags } = adapter;
  return [name, describeSubgroupSizes(adapter), description, runtime, flags.join(' ')];
}

export function adapterKey({ adapter }: Pick<Run, 'adapter'>): string {
  return JSON.stringify(traitsOf(adapter));
}

/** Where an adapter ran a case more than once, the latest counts. */
export function matrixOf(runs: Run[]): Matrix {
  const adapters = new Map(runs.map((run) => [adapterKey(run), traitsOf(run.adapter)]));
  const keys = [...adapters.keys()];
  const byId = new Map<string, MatrixRow['cells']>();
  for (const run of runs.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))) {
    const column = keys.indexOf(adapterKey(run));
    for (const entry of run.cases)
      byId.set(entry.id, (byId.get(entry.id) ?? keys.map(() => undefined)).with(column, entry));
  }

  const rows = Array.from(byId, ([id, cells]) => {
    const ranks = cells.flatMap((cell) => (cell ? VERDICTS.indexOf(cell.verdict) : []));
    const rank = Math.min(...ranks, VERDICTS.indexOf('pass'));
    return { rank, row: { id, cells, differs: new Set(ranks).size > 1 } };
  })
    .sort((a, b) => a.rank - b.rank || Number(b.row.differs) - Number(a.row.differs))
    .map(({ row }) => row);
  const columns = [...adapters.values()].map((traits, column, all) => ({
    label: labelAmong(traits, all),
    counts: countVerdicts(rows.flatMap(({ cells }) => cells[column] ?? [])),
  }));
  return { columns, rows };
}

/** The name, and whatever tells it from others of that name. */
function labelAmong(traits: string[], all: string[][]): string {
  const namesakes = all.filter(([name]) => name === traits[0]);
  return traits
    .filter((trait, index) => index === 0 || namesakes.some((other) => other[index] !== trait))
    .join(', ');
}

// How the reference, the store and the report scale: each piece of work beside the same at a larger size.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatBytes, formatCount, formatDuration } from '@core/wording';
import { withBundled } from '../scripts/bundle';
import { median, type Row } from './measure';
import type { Cost, Shape, Task } from './scaling-workload';

interface Workload {
  shape: Shape;
  sizes: [usual: number, large: number];
  tasks: Task[];
  most: number;
}

const ROUNDS = 3;
/** On Linux a child's peak memory starts at its parent's, so a small process stands between. */
const LAUNCHER = "child_process.execFileSync(process.execPath, process.argv.slice(1), { stdio: 'inherit' })";
const WORKLOADS: Workload[] = [
  { shape: 'runs', sizes: [100, 10_000], tasks: ['page'], most: 2 },
  { shape: 'cases', sizes: [1000, 10_000], tasks: ['store', 'report'], most: 11 },
  { shape: 'elements', sizes: [2 ** 18, 10 * 2 ** 18], tasks: ['check', 'store', 'report'], most: 11 },
];
const TASK_NAMES: Record<Task, string> = {
  page: "History's first page",
  check: 'The reference with all checks',
  store: 'Storing',
  report: 'A report',
};

export default async function* (): AsyncIterable<Row> {
  const root = mkdtempSync(join(tmpdir(), 'lanescope-bench-'));
  try {
    yield* await withBundled('bench/scaling-workload.ts', (program) =>
      WORKLOADS.flatMap((workload) => measure(workload, program, root)),
    );
  } finally {
    rmSync(root, { recursive: true });
  }
}

function measure({ shape, sizes, tasks, most }: Workload, program: string, root: string): Row[] {
  const run = (task: Task, size: number, copy: number): Cost => {
    const args = ['-e', LAUNCHER, program, task, shape, `${size}`, join(root, `${shape}-${size}-${copy}`)];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as Cost;
  };
  if (!tasks.includes('store')) for (const size of sizes) run('store', size, 0);

  return tasks.flatMap((task) => {
    // The sizes take turns, so that a change in the machine's load meets both.
    const rounds = Array.from({ length: ROUNDS }, (_, round) =>
      sizes.map((size) => run(task, size, task === 'store' ? round : 0)),
    );
    const rowOf = (name: string, field: keyof Cost, format: (value: number) => string): Row => {
      const [usual, large] = [0, 1].map((side) => median(rounds.map((costs) => costs[side][field])));
      return {
        what: `${TASK_NAMES[task]}, ${name} with ${formatCount(sizes[1])} ${shape}`,
        measured: format(large),
        baseline: `${format(usual)} with ${formatCount(sizes[0])}`,
        ratio: large / usual,
        goal: { most },
      };
    };
    const time = rowOf('time', 'milliseconds', (milliseconds) => formatDuration(1e6 * milliseconds));
    return task === 'page' ? time : [time, rowOf('memory', 'bytes', formatBytes)];
  });
}

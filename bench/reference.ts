// The reference beside wgsl_reflect's interpreter, on the same kernels and inputs, in one process.
import { readFileSync } from 'node:fs';
import { WgslExec, WgslParser } from 'wgsl_reflect/wgsl_reflect.module.js';
import { Scalars } from '@core/data/scalars';
import type { Memory } from '@core/gpu/execute';
import { type Kernel, readPrograms } from '@core/kernel/kernel';
import type { Plan } from '@core/kernel/plan';
import { planKernel } from '@core/kernel/planner';
import { DEFAULT_LOOP_LIMIT } from '@core/kernel/setup';
import { allChecks } from '@core/reference/checks/checks';
import { Findings } from '@core/reference/checks/findings';
import { Leeway } from '@core/reference/checks/leeway';
import { execute } from '@core/reference/execute';
import { formatCount } from '@core/wording';

const WORKGROUPS = 64;
const INVOCATIONS = 64 * WORKGROUPS;
/** The reference repeats the dispatch, as one alone is over before V8 has optimised it. */
const REPEATS = 64;
const REFERENCE_RUNS = 5;
const LEAST_RATIOS = { plain: 300, checked: 100 };

/** What each element must be, worked out apart from both. */
const WORKLOADS: Record<string, (index: number, input: (name: string) => Scalars) => number> = {
  lcg(index) {
    let state = index;
    for (let step = 0; step < 512; step++) state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state;
  },
  'matrix-product'(index, input) {
    const [a, b, row, column] = [input('a'), input('b'), index >> 6, index & 63];
    let sum = 0;
    for (let k = 0; k < 64; k++)
      sum = Math.fround(sum + Math.fround(a.get(64 * row + k) * b.get(64 * k + column)));
    return sum;
  },
};

async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** From the source text on, so that parsing and compiling count for both. */
async function runReference(kernel: Kernel, initial: Memory, isChecked: boolean): Promise<Memory> {
  const unseen = {
    ...kernel,
    sources: { [kernel.file]: `${kernel.sources[kernel.file]}// ${performance.now()}` },
  };
  const plan = planKernel(unseen, readPrograms(unseen));
  const instruments = isChecked ? allChecks(new Findings(), new Leeway(plan)) : [];
  return (await execute(plan, initial, { subgroupSize: 32, loopLimit: DEFAULT_LOOP_LIMIT, instruments }))
    .memory;
}

function runWgslExec({ file, sources }: Kernel, { passes: [{ bindings }] }: Plan, initial: Memory): void {
  const group = Object.fromEntries(
    bindings.map(({ resource, buffer }) => [resource.binding, initial.get(buffer)?.slice()]),
  );
  new WgslExec(WgslParser.Parse(sources[file])).dispatchWorkgroups('main', [WORKGROUPS, 1, 1], { 0: group });
}

async function measure(name: string): Promise<Record<string, string>> {
  const source = readFileSync(new URL(`kernels/${name}.wgsl`, import.meta.url), 'utf8');
  const setup = { dispatch: WORKGROUPS, elements: INVOCATIONS, fill: 'random', repeat: REPEATS };
  const kernel: Kernel = { file: name, sources: { [name]: source }, setup, data: {} };
  const plan = planKernel(kernel, readPrograms(kernel));
  const initial: Memory = new Map(plan.buffers.map((buffer) => [buffer.name, buffer.makeContents()]));
  const scalarsIn = (memory: Memory) => (buffer: string) =>
    new Scalars(
      plan.buffers.filter((each) => each.name === buffer)[0].layout,
      memory.get(buffer) ?? new Uint8Array(),
    );

  const theirs = await secondsOf(() => runWgslExec(kernel, plan, initial));
  const row: Record<string, string> = { WgslExec: formatCount(Math.round(INVOCATIONS / theirs)) };
  for (const [mode, least] of Object.entries(LEAST_RATIOS)) {
    const run = (): Promise<Memory> => runReference(kernel, initial, mode === 'checked');
    const out = scalarsIn(await run())('out');
    for (let index = 0; index < INVOCATIONS; index++) {
      if (out.get(index) !== WORKLOADS[name](index, scalarsIn(initial)))
        throw new Error(`${name}: out[${index}] is wrong`);
    }
    const times: number[] = [];
    while (times.length < REFERENCE_RUNS) times.push(await secondsOf(run));
    const ours = times.sort((a, b) => a - b)[REFERENCE_RUNS >> 1] / REPEATS;
    row[mode] = `${formatCount(Math.round(INVOCATIONS / ours))} (${formatCount(Math.round(theirs / ours))}×)`;
    if (theirs / ours < least) process.exitCode = 1;
  }
  return row;
}

console.log(
  `Invocations a second. The reference must reach ${LEAST_RATIOS.plain}× plain and ${LEAST_RATIOS.checked}× checked.`,
);
const table: Record<string, Record<string, string>> = {};
for (const name of Object.keys(WORKLOADS)) table[name] = await measure(name);
console.table(table);

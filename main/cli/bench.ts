import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Benchmark, benchmarkSchema, DEFAULT_BENCHMARK } from '@core/kernel/setup';
import { refuse } from '@core/problem';
import { withoutBulk } from '@core/record/bulk';
import { count, recordingCommand, type RecordFlags, wholeNumber } from './command';
import { type KernelFlags, loadKernel, withKernelFlags } from './kernel-flags';
import { measurementLines } from './measurements';
import { performKernel } from './one-kernel';
import { caseLine, problemText } from './text';

interface BenchFlags
  extends KernelFlags, RecordFlags, Pick<Benchmark, 'spinUp' | 'warmup' | 'repeats' | 'clock' | 'sweep'> {
  restore: boolean;
}

export const benchCommand: Command = withKernelFlags(recordingCommand('bench'))
  .description("time a kernel's passes over many frames")
  .option(
    '--spin-up <ms>',
    `time to keep the GPU busy first (default: ${DEFAULT_BENCHMARK.spinUp}, or 0 in software)`,
    (text) => wholeNumber(text, 0),
  )
  .option('--warmup <n>', `frames before any is timed (default: ${DEFAULT_BENCHMARK.warmup})`, (text) =>
    wholeNumber(text, 0),
  )
  .option('--repeats <n>', `frames that are timed (default: ${DEFAULT_BENCHMARK.repeats})`, count)
  .option('--sweep <override=a,b,...>', 'benchmark once with each of these values', parseSweep)
  .option('--no-restore', 'let each frame start from what the last one left in the buffers')
  .addOption(new Option('--clock <clock>', 'use the clock even where there are timestamps').choices(['wall']))
  .action(async (path: string, flags: BenchFlags) => {
    const loaded = await loadKernel(path, flags);
    const { kernel, texts } = loaded;
    kernel.setup.benchmark = withBenchFlags(kernel.setup.benchmark, flags);

    const { result, recording } = await performKernel(loaded, { task: 'run', on: 'gpu' }, flags);
    recording.add([withoutBulk(result)]);

    for (const problem of result.problems) recording.say(problemText(problem, texts));
    for (const line of [caseLine(result), ...measurementLines(result, true)]) recording.say(line);
    await recording.finish();
  });

function parseSweep(text: string): Benchmark['sweep'] {
  const [, override, list = ''] = /^\s*([^=]+?)\s*=(.+)$/.exec(text) ?? [];
  const values = list.split(',').map((value) => Number(value.trim() || NaN));
  if (values.every(Number.isFinite)) return { override, values };
  throw new InvalidArgumentError('Expected an override and its values, such as SIZE=64,128,256.');
}

function withBenchFlags(
  written: Benchmark | undefined,
  { spinUp, warmup, repeats, clock, sweep, restore }: BenchFlags,
): Benchmark {
  const given = Object.entries({
    spinUp,
    warmup,
    repeats,
    clock,
    sweep,
    restore: restore ? undefined : false,
  });
  const parsed = benchmarkSchema.safeParse({
    ...written,
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
  });
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  return refuse(`benchmark.${path.join('.')}: ${message}.`);
}

import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { DATA_EXTENSIONS, encodeDataFile, formatToSave } from '@core/data/files';
import { Scalars } from '@core/data/scalars';
import type { Gpu } from '@core/gpu/device';
import type { Kernel } from '@core/kernel/kernel';
import { type Problem, refuse } from '@core/problem';
import { withPrints } from '@core/debug/prints';
import { DEFAULT_ATTEMPTS, repeatUntilDifferent } from '@core/run/repeat';
import type { CaseResult } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import { runOnBoth } from '@core/judge/against-reference';
import { runOnReference } from '@core/run/reference/run-on-reference';
import { gpuFor } from '@core/run/catalog/run-catalog';
import { runKernel } from '@core/run/run-kernel';
import { writeWhole } from '../files/disk';
import { count, recordingCommand, type RecordFlags } from './command';
import { dawnGpus } from './gpus';
import { findingsJson } from './json';
import { keepExpected } from './keep-expected';
import {
  type Assignments,
  collectAssignment,
  type KernelFlags,
  loadKernel,
  withKernelFlags,
} from './kernel-flags';
import { measurementLines } from './measurements';
import { withProgress } from './progress';
import { Recording } from './recording';
import { chooseGpu, gpuIfAny, referenceOptionsOf, type TargetFlags, withTargetFlags } from './target';
import { caseLine, outputText, problemText } from './text';
import { printLines } from './trace-text';

interface RunFlags extends KernelFlags, RecordFlags, TargetFlags {
  save?: Assignments;
  force?: boolean;
  keepExpected?: boolean;
  untilDifferent?: number;
}

/** The way on, by the kind of the problem that stopped a run short. */
const HINTS = new Map([
  ['too-large', 'To compare it all the same, add --force.'],
  ['unsupported', 'To run it on the CPU instead, add --on reference.'],
]);

export const runCommand: Command = withTargetFlags(withKernelFlags(recordingCommand('run')), [
  'both',
  'gpu',
  'reference',
])
  .description('run a kernel, and compare the GPU with the CPU reference')
  .option(
    '--save <name=file>',
    `write a buffer after the run, as one of ${DATA_EXTENSIONS.join(', ')}`,
    collectAssignment,
  )
  .option('--keep-expected', 'write the output, and these flags, into the setup as a regression test')
  .option('--force', 'compare with the reference however large the dispatch is')
  .addOption(
    new Option(
      '--until-different [runs]',
      'repeat on the GPU until an expectation fails, or with none, the output differs',
    )
      .preset(String(DEFAULT_ATTEMPTS))
      .argParser(count),
  )
  .action(async (path: string, flags: RunFlags) => {
    const { kernel, texts, locate } = await loadKernel(path, flags);
    const saved = Object.entries(flags.save ?? {});
    for (const [, file] of saved) formatToSave(file);
    // Naming a buffer gives it contents even if no pass uses it, and reports a wrong name before the run.
    for (const [name] of saved) kernel.setup.buffers = { [name]: {}, ...kernel.setup.buffers };

    const gpu = await chooseGpu(flags, () => gpuFor(dawnGpus(flags), kernel));
    const recording = new Recording(
      kernel.file,
      gpu?.adapter ?? referenceAdapter(kernel.setup.subgroupSize),
      flags,
    );
    if (!gpu && flags.untilDifferent)
      refuse('The reference does the same every time, so --until-different needs a GPU.');
    const ran = await (gpu ? runOrAsk(gpu, kernel, flags) : runAlone(kernel, flags));
    const found = await withPrints(ran, { gpu, ...referenceOptionsOf(flags) });
    const result = { ...found, problems: locate(found.problems).map(withHint) };
    recording.add([result]);

    if (result.output) recording.say(outputText(result.output));
    if (result.prints) for (const line of printLines(result.prints)) recording.say(line);
    for (const problem of result.problems) recording.say(problemText(problem, texts));
    for (const line of [caseLine(result), ...measurementLines(result, true)]) recording.say(line);
    if (result.output) for (const [name, file] of saved) await saveBuffer(result, name, file);
    if (flags.keepExpected && result.output) recording.say(await keepExpected(path, result));
    await recording.finish({ findings: findingsJson(result) });
  });

function withHint(problem: Problem): Problem {
  const hint = HINTS.get(problem.kind ?? '');
  return hint ? { ...problem, message: `${problem.message} ${hint}` } : problem;
}

async function runAlone(kernel: Kernel, flags: RunFlags): Promise<CaseResult> {
  const validator = await gpuIfAny(dawnGpus(flags).standard);
  return withProgress((onProgress) =>
    runOnReference(kernel.file, kernel, { ...referenceOptionsOf(flags), validator, onProgress }),
  );
}

async function runOrAsk(
  gpu: Gpu,
  kernel: Kernel,
  { on, force, untilDifferent }: RunFlags,
): Promise<CaseResult> {
  const run = (version: Kernel): Promise<CaseResult> =>
    withProgress((onProgress) => {
      if (untilDifferent)
        return repeatUntilDifferent(gpu, kernel.file, version, untilDifferent, { onProgress });
      return (on === 'gpu' ? runKernel : runOnBoth)(gpu, kernel.file, version, { onProgress, force });
    });
  const result = await run(kernel);
  const obstacle = result.problems.find(({ kind }) => kind === 'unguardable');
  if (!obstacle || !process.stdin.isTTY) return result;

  const terminal = createInterface(process.stdin, process.stderr);
  const answer = await terminal.question(`${problemText(obstacle)}\nRun it without the guard? [y/N] `);
  terminal.close();
  if (!/^y/i.test(answer)) return result;
  return run({ ...kernel, setup: { ...kernel.setup, loopLimit: 'off' } });
}

async function saveBuffer({ output }: CaseResult, name: string, file: string): Promise<void> {
  const buffer =
    output?.buffers.find((candidate) => candidate.name === name) ?? refuse(`The run has no ${name}.`);
  await writeWhole(file, encodeDataFile(file, new Scalars(buffer.layout, buffer.after ?? buffer.before)));
}

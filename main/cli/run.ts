import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { encodeDataFile } from '@core/data/files';
import { Scalars } from '@core/data/scalars';
import type { Gpu } from '@core/gpu/device';
import type { Kernel } from '@core/kernel/kernel';
import { refuse } from '@core/problem';
import type { CaseResult } from '@core/run/record';
import { gpuFor } from '@core/run/run-catalog';
import { runKernel } from '@core/run/run-kernel';
import { writeWhole } from '../files/disk';
import { recordingCommand, type RecordFlags } from './command';
import { dawnGpus } from './gpus';
import {
  type Assignments,
  collectAssignment,
  type KernelFlags,
  loadKernel,
  withKernelFlags,
} from './kernel-flags';
import { measurementLines } from './measurements';
import { Recording } from './recording';
import { caseLine, outputText, problemText } from './text';

interface RunFlags extends KernelFlags, RecordFlags {
  save?: Assignments;
}

export const runCommand: Command = withKernelFlags(recordingCommand('run'))
  .description('run a kernel')
  .option('--save <name=file>', 'write a buffer after the run, as .bin or .json', collectAssignment)
  .addOption(new Option('--on <where>', 'where to run').choices(['gpu']).default('gpu'))
  .action(async (path: string, flags: RunFlags) => {
    const { kernel, texts, locate } = await loadKernel(path, flags);
    const saved = Object.entries(flags.save ?? {});
    // Naming a buffer gives it contents even if no pass uses it, and reports a wrong name before the run.
    for (const [name] of saved) kernel.setup.buffers = { [name]: {}, ...kernel.setup.buffers };

    const gpu = await gpuFor(dawnGpus(flags), kernel);
    const recording = new Recording(kernel.file, gpu.adapter, flags);
    const found = await runOrAsk(gpu, kernel);
    const result = { ...found, problems: locate(found.problems) };
    recording.add([result]);

    if (result.output) recording.say(outputText(result.output));
    for (const problem of result.problems) recording.say(problemText(problem, texts));
    for (const line of [caseLine(result), ...measurementLines(result, true)]) recording.say(line);
    if (result.output) for (const [name, file] of saved) await saveBuffer(result, name, file);
    await recording.finish();
  });

async function runOrAsk(gpu: Gpu, kernel: Kernel): Promise<CaseResult> {
  const result = await runKernel(gpu, kernel.file, kernel);
  const obstacle = result.problems.find(({ kind }) => kind === 'unguardable');
  if (!obstacle || !process.stdin.isTTY) return result;

  const terminal = createInterface(process.stdin, process.stderr);
  const answer = await terminal.question(`${problemText(obstacle)}\nRun it without the guard? [y/N] `);
  terminal.close();
  if (!/^y/i.test(answer)) return result;
  return runKernel(gpu, kernel.file, { ...kernel, setup: { ...kernel.setup, loopLimit: 'off' } });
}

async function saveBuffer({ output }: CaseResult, name: string, file: string): Promise<void> {
  const buffer =
    output?.buffers.find((candidate) => candidate.name === name) ?? refuse(`The run has no ${name}.`);
  await writeWhole(file, encodeDataFile(file, new Scalars(buffer.layout, buffer.after ?? buffer.before)));
}

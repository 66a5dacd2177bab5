import { type Command, Option } from 'commander';
import {
  type CaseResult,
  DATA_EXTENSIONS,
  DEFAULT_ATTEMPTS,
  encodeDataFile,
  formatToSave,
  refuse,
  type RunRequest,
  Scalars,
} from '@core';
import { writeWhole } from '../files/disk';
import { count, recordingCommand, type RecordFlags } from './command';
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
import { performKernel } from './one-kernel';
import { printLines } from './print-text';
import { runText } from './run-text';
import { requestOf, type TargetFlags, withCheckFlags, withTargetFlags } from './target';
import { caseLine, needsLines } from './text';

interface RunFlags extends KernelFlags, RecordFlags, TargetFlags {
  save?: Assignments;
  keepExpected?: boolean;
  verbose?: boolean;
  untilDifferent?: number;
}

export const runCommand: Command = withCheckFlags(withTargetFlags(withKernelFlags(recordingCommand('run'))))
  .description('run a kernel, compare the GPU with the CPU reference, and check it for races')
  .option(
    '--save <name=file>',
    `write a buffer after the run, as one of ${DATA_EXTENSIONS.join(', ')}`,
    collectAssignment,
  )
  .option('-v, --verbose', 'show every pass, buffer and problem, however many lines that takes')
  .option('--keep-expected', 'write the output, and these flags, into the setup as a regression test')
  .addOption(
    new Option(
      '--until-different [runs]',
      'repeat on the GPU until an expectation or an assert fails, or with none, the output differs',
    )
      .preset(String(DEFAULT_ATTEMPTS))
      .argParser(count),
  )
  .action(async (path: string, flags: RunFlags) => {
    const loaded = await loadKernel(path, flags);
    const { kernel, texts } = loaded;
    const saved = Object.entries(flags.save ?? {});
    for (const [, file] of saved) formatToSave(file);
    // Naming a buffer gives it contents even if no pass uses it, and reports a wrong name before the run.
    for (const [name] of saved) kernel.setup.buffers = { [name]: {}, ...kernel.setup.buffers };

    const { result, recording } = await performKernel(loaded, runRequestOf(flags), flags);
    recording.add([result]);

    const { output, problems } = runText(result.output, result.problems, texts, flags.verbose);
    const prints = result.prints ? printLines(result.prints, kernel.setup) : [];
    const closing = [...needsLines(result), caseLine(result), ...measurementLines(result, true)];
    for (const line of [...output, ...prints, ...problems, ...closing]) recording.say(line);
    if (result.output) for (const [name, file] of saved) await saveBuffer(result, name, file);
    if (flags.keepExpected && result.output) recording.say(await keepExpected(path, result));
    await recording.finish({ findings: findingsJson(result) });
  });

function runRequestOf({ untilDifferent: attempts, ...flags }: RunFlags): RunRequest {
  if (!attempts) return requestOf('run', flags);
  if (flags.on === 'reference')
    refuse('The reference does the same every time, so --until-different needs a GPU.');
  return { ...requestOf('repeat', flags), on: 'gpu', attempts };
}

async function saveBuffer({ output }: CaseResult, name: string, file: string): Promise<void> {
  const buffer =
    output?.buffers.find((candidate) => candidate.name === name) ?? refuse(`The run has no ${name}.`);
  await writeWhole(file, encodeDataFile(file, new Scalars(buffer.layout, buffer.after ?? buffer.before)));
}

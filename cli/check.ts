import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import { ProblemError, refuse } from '@core/problem';
import { type RunPlan, titleFor } from '@core/surface/cli';
import { nameIn } from '@main/files/disk';
import { findComputeKernels, findShaders } from '@main/files/test-folder';
import { findingsJson } from '@main/run/json';
import { requestOf } from '@main/run/request';
import { recordingCommand, type RecordFlags } from './command';
import { Gate, withGateFlags } from './gate';
import { type KernelFlags, withKernelFlags } from './kernel-flags';
import { Recording } from './recording';
import { Repeats } from './repeats';
import { baseOf, titleOf } from './shown-paths';
import { subgroupSizeOption } from './target';
import { findKernels, testsOf } from './test-files';
import { caseLine, needsLines, printable, problemText } from './text';

interface CheckFlags extends KernelFlags, RecordFlags {
  permuteLanes?: boolean;
  force?: boolean;
}

export const checkCommand: Command = withGateFlags(withKernelFlags(recordingCommand('check')))
  .description("find a kernel's races and other faults")
  .argument('[more...]', 'more kernels; a folder means all those in it')
  .addOption(subgroupSizeOption('check at this subgroup size only'))
  .option('--permute-lanes', 'also warn if the outputs depend on which invocations share a subgroup')
  .option('--force', 'run every workgroup on the CPU reference, however long that takes')
  .action(async (path: string, more: string[], flags: CheckFlags) => {
    const gate = await Gate.open(flags);
    const given = [path, ...more];
    const folders = given.filter(isFolder).map((folder) => resolve(folder));
    const isOneFile = given.length === 1 && folders.length === 0;
    const found = await findKernels(given, kernelsIn);
    const base = baseOf(given);
    const kernels = isOneFile ? found : found.map((kernel) => ({ ...kernel, id: nameIn(base, kernel.path) }));
    const jobs = await testsOf(kernels, { ...flags, root: [...(flags.root ?? []), ...folders] }, gate, {
      everyEntry: true,
    });
    const isOneCase = isOneFile && jobs.length === 1;
    // With nothing else to check, a file that cannot be read is bad input.
    const only = isOneCase ? await jobs[0].load() : undefined;
    if (only?.refusal) throw new ProblemError(only.refusal);
    const request = requestOf('check', {
      permuteLanes: flags.permuteLanes ? 1 : undefined,
      force: flags.force,
    });
    const plan: RunPlan = {
      title: titleFor(request, isOneFile ? basename(path) : titleOf(given)),
      request,
      setup: only?.kernel.setup ?? { subgroupSize: flags.subgroupSize },
      jobs,
      isLean: !isOneCase,
    };

    const findings: object[] = [];
    const repeats = new Repeats();
    const recording = new Recording(plan, flags, { findings }, undefined, gate);
    await recording.perform((result, texts) => {
      findings.push(...findingsJson(result).map((finding) => ({ ...finding, case: result.id })));
      const problems = repeats.newIn(result).map((problem) => problemText(problem, texts));
      const needs = needsLines(result);
      return isOneCase
        ? [...problems, ...needs, caseLine(result)]
        : [caseLine(result), ...needs, ...problems];
    });
    recording.say(repeats.lines());
    await recording.finish();
  });

function isFolder(path: string): boolean {
  return (statSync(path, { throwIfNoEntry: false }) ?? refuse(`${path} was not found.`)).isDirectory();
}

async function kernelsIn(folder: string): Promise<string[]> {
  const kernels = await findComputeKernels(folder);
  const others = (await findShaders(folder)).filter((name) => !kernels.includes(name));
  if (kernels.length > 0 && others.length > 0)
    console.error(
      printable(
        `These have no @compute entry point, and are checked only where a kernel includes them: ${others.join(', ')}.`,
      ),
    );
  if (kernels.length > 0) return kernels;
  return refuse(`No WGSL file in ${folder} has a @compute entry point, or a setup beside it.`);
}

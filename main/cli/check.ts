import type { Command } from 'commander';
import { recordingCommand, type RecordFlags } from './command';
import { findingsJson } from './json';
import { type KernelFlags, loadKernel, withKernelFlags } from './kernel-flags';
import { performKernel } from './one-kernel';
import { subgroupSizeOption } from './target';
import { caseLine, problemText } from './text';

interface CheckFlags extends KernelFlags, RecordFlags {
  permuteLanes?: boolean;
}

export const checkCommand: Command = withKernelFlags(recordingCommand('check'))
  .description("find a kernel's races and other faults, on the CPU reference")
  .addOption(subgroupSizeOption('check at this subgroup size only'))
  .option('--permute-lanes', 'also warn if the outputs depend on which invocations share a subgroup')
  .action(async (path: string, flags: CheckFlags) => {
    const loaded = await loadKernel(path, flags);
    const request = {
      task: 'check',
      on: 'reference',
      permuteLanes: flags.permuteLanes ? 1 : undefined,
    } as const;
    const { result, recording } = await performKernel(loaded, request, flags);
    recording.add([result]);

    for (const problem of result.problems) recording.say(problemText(problem, loaded.texts));
    recording.say(caseLine(result));
    await recording.finish({ findings: findingsJson(result) });
  });

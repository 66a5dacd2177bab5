import type { Command } from 'commander';
import { referenceAdapter } from '@core/reference/adapter';
import { checkKernel } from '@core/judge/check-kernel';
import { recordingCommand, type RecordFlags } from './command';
import { dawnGpus } from './gpus';
import { findingsJson } from './json';
import { type KernelFlags, loadKernel, withKernelFlags } from './kernel-flags';
import { withProgress } from './progress';
import { Recording } from './recording';
import { gpuIfAny, subgroupSizeOption } from './target';
import { caseLine, problemText } from './text';

interface CheckFlags extends KernelFlags, RecordFlags {
  permuteLanes?: boolean;
}

export const checkCommand: Command = withKernelFlags(recordingCommand('check'))
  .description("find a kernel's races and other faults, on the CPU reference")
  .addOption(subgroupSizeOption('check at this subgroup size only'))
  .option('--permute-lanes', 'also warn if the outputs depend on which invocations share a subgroup')
  .action(async (path: string, flags: CheckFlags) => {
    const { kernel, texts, locate } = await loadKernel(path, flags);
    const validator = await gpuIfAny(dawnGpus(flags).standard);
    const recording = new Recording(kernel.file, referenceAdapter(kernel.setup.subgroupSize), flags, {
      options: { isCheck: true },
    });
    const found = await withProgress((onProgress) =>
      checkKernel(kernel.file, kernel, { validator, laneMapping: flags.permuteLanes, onProgress }),
    );
    const result = { ...found, problems: locate(found.problems) };
    recording.add([result]);

    for (const problem of result.problems) recording.say(problemText(problem, texts));
    recording.say(caseLine(result));
    await recording.finish({ findings: findingsJson(result) });
  });

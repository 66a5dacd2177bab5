// Where a command runs: on the GPU, on the reference, or on both.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Gpu } from '@core/gpu/device';
import type { SubgroupSize } from '@core/gpu/subgroup-size';
import { ProblemError, refuse } from '@core/problem';
import type { ReferenceRunOptions } from '@core/run/reference/run-on-reference';
import { SUBGROUP_SIZES } from '@core/trace/lane-map';
import { wholeNumber } from './command';

type Target = 'gpu' | 'reference' | 'both';

export interface TargetFlags {
  on?: Target;
  adapter?: string;
  subgroupSize?: SubgroupSize;
  permuteLanes?: number;
  shuffleWorkgroups?: number;
}

export function subgroupSizeOption(description = 'the subgroup size to run at'): Option {
  return new Option('--subgroup-size <n>', description).argParser((text) => {
    const size = SUBGROUP_SIZES.find((known) => known === Number(text));
    if (size) return size;
    throw new InvalidArgumentError(`Expected one of ${SUBGROUP_SIZES.join(', ')}.`);
  });
}

/** The first of `targets` is the usual one. */
export function withTargetFlags(command: Command, targets: Target[]): Command {
  const seeded = (flags: string, description: string): Option =>
    new Option(flags, `on the reference: ${description}`)
      .preset('1')
      .argParser((text) => wholeNumber(text, 0));
  return command
    .addOption(
      new Option(
        '--on <where>',
        `where to run (default: ${targets[0]}, or with no adapter, reference)`,
      ).choices(targets),
    )
    .addOption(subgroupSizeOption())
    .addOption(seeded('--permute-lanes [seed]', 'deal invocations to lanes in a random order'))
    .addOption(seeded('--shuffle-workgroups [seed]', 'run workgroups in a random order'));
}

/** Undefined on a machine with no adapter. */
export async function gpuIfAny(open: () => Promise<Gpu>): Promise<Gpu | undefined> {
  try {
    return await open();
  } catch (error) {
    if (error instanceof ProblemError && error.problems[0].kind === 'no-adapter') return undefined;
    throw error;
  }
}

/** Undefined if the reference is to run alone: as asked, or for want of an adapter. */
export async function chooseGpu(flags: TargetFlags, open: () => Promise<Gpu>): Promise<Gpu | undefined> {
  if (flags.on === 'reference') return undefined;
  if (flags.permuteLanes !== undefined || flags.shuffleWorkgroups !== undefined)
    refuse(
      'A GPU chooses its own lanes and order. --permute-lanes and --shuffle-workgroups need --on reference.',
    );
  if (flags.on !== undefined || flags.adapter !== undefined) return open();
  const gpu = await gpuIfAny(open);
  if (!gpu)
    console.error(
      'WebGPU has no adapter here, so this runs on the CPU reference. "lanescope adapters" says what to install.',
    );
  return gpu;
}

export function referenceOptionsOf({
  permuteLanes: seed,
  shuffleWorkgroups,
}: TargetFlags): ReferenceRunOptions {
  return { mapping: seed === undefined ? 'linear' : { seed }, orderSeed: shuffleWorkgroups };
}

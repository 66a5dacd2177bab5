// From the flags that say where and how to run, to a request.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { refuse, type RunRequest, SUBGROUP_SIZES, type SubgroupSize } from '@core';
import { wholeNumber } from './command';

export interface TargetFlags {
  on?: 'both' | 'gpu' | 'reference';
  adapter?: string;
  subgroupSize?: SubgroupSize;
  permuteLanes?: number;
  shuffleWorkgroups?: number;
  check?: boolean;
  force?: boolean;
}

export function subgroupSizeOption(description = 'the subgroup size to run at'): Option {
  return new Option('--subgroup-size <n>', description).argParser((text) => {
    const size = SUBGROUP_SIZES.find((known) => known === Number(text));
    if (size) return size;
    throw new InvalidArgumentError(`Expected one of ${SUBGROUP_SIZES.join(', ')}.`);
  });
}

export function withTargetFlags(command: Command, usually = 'both'): Command {
  const seeded = (flags: string, description: string): Option =>
    new Option(flags, `on the reference: ${description}`)
      .preset('1')
      .argParser((text) => wholeNumber(text, 0));
  return command
    .addOption(
      new Option(
        '--on <where>',
        `where to run (default: ${usually}; the reference where there is no adapter)`,
      ).choices(['both', 'gpu', 'reference']),
    )
    .addOption(subgroupSizeOption())
    .addOption(seeded('--permute-lanes [seed]', 'deal invocations to lanes in a random order'))
    .addOption(seeded('--shuffle-workgroups [seed]', 'run workgroups in a random order'));
}

export function withCheckFlags(command: Command): Command {
  return command
    .option('--no-check', "leave out the reference's checks for races and other faults")
    .option('--force', 'compare and check however long the reference takes');
}

export function requestOf(task: RunRequest['task'], flags: TargetFlags): RunRequest {
  const {
    adapter,
    on = adapter === undefined ? 'auto' : 'both',
    force,
    permuteLanes,
    shuffleWorkgroups,
  } = flags;
  if (on !== 'reference' && (permuteLanes ?? shuffleWorkgroups) !== undefined)
    refuse(
      'A GPU chooses its own lanes and order. --permute-lanes and --shuffle-workgroups need --on reference.',
    );
  return { task, on, force, noCheck: flags.check === false || undefined, permuteLanes, shuffleWorkgroups };
}

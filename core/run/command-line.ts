// The command that reproduces a case, for a POSIX shell.
import type { RunHeader } from './record';
import { catalogCaseOf, type Recipe } from './run-again';

export interface Reproduction {
  command: string;
  /** Whether the command reads the kernel's files, which a catalog case's does not. */
  needsFiles: boolean;
}

export function quoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function reproductionOf({ options = {} }: Pick<RunHeader, 'options'>, recipe: Recipe): Reproduction {
  const { isCheck, permuteLanes, shuffleWorkgroups } = options;
  const { id, kernel, ranOn = 'gpu' } = recipe;
  // A name that starts with a dash would be taken for a flag.
  const file = kernel.file.replace(/^-/, './-');
  const flag = (name: string, value?: string | number): string[] =>
    value === undefined ? [] : [name, `${value}`];
  const conditions = [
    ...flag('--on', ranOn),
    ...flag('--subgroup-size', kernel.setup.subgroupSize),
    ...flag('--permute-lanes', permuteLanes),
    ...flag('--shuffle-workgroups', shuffleWorkgroups),
  ];
  const isOwn = !isCheck && ranOn !== 'both' && catalogCaseOf(recipe) !== undefined;
  const words = isCheck
    ? ['check', file, ...(permuteLanes === undefined ? [] : ['--permute-lanes'])]
    : [...(isOwn ? ['test', id] : ['run', file]), ...conditions];
  return { command: ['lanescope', ...words].map(quoted).join(' '), needsFiles: !isOwn };
}

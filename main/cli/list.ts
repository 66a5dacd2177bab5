import { Command, InvalidArgumentError } from 'commander';
import { selectCases, shardOf } from '@core/catalog/catalog';
import type { CatalogCase } from '@core/catalog/suite';
import { jsonOption, type OutputFlags, printJson } from './command';

export interface SelectionFlags {
  full?: boolean;
  shard?: { index: number; count: number };
}

export function withSelectionFlags(command: Command): Command {
  return command
    .argument('[query...]', 'the start of a case id; * stands for any text')
    .option('--full', 'every case, not only the quick preset')
    .option('--shard <i/n>', 'only the ith of n equal shares', parseShard);
}

export function selectedCases(queries: string[], { full = false, shard }: SelectionFlags): CatalogCase[] {
  const cases = selectCases(queries, { full });
  return shard ? shardOf(cases, shard) : cases;
}

function parseShard(text: string): SelectionFlags['shard'] {
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Expected I/N, with I from 1 to N.');
}

export const listCommand: Command = withSelectionFlags(new Command('list'))
  .description('list catalog cases')
  .addOption(jsonOption())
  .action((queries: string[], flags: SelectionFlags & OutputFlags) => {
    const cases = selectedCases(queries, flags);
    if (flags.json) printJson({ cases: cases.map(({ id, title }) => ({ id, title })) });
    else console.log(cases.map(({ id }) => id).join('\n'));
  });

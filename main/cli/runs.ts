import { Command } from 'commander';
import type { RunListing } from '@core/run/record';
import { describeCounts } from '@core/verdict';
import { dataFolder } from '../machine/home';
import { RunStore } from '../store/run-store';
import { count, jsonOption, type OutputFlags, printJson } from './command';
import { runJson } from './json';
import { adapterLine, caseLine, printable, styled, verdictText } from './text';

export const runsCommand: Command = new Command('runs')
  .description('list the stored runs, or the cases of one')
  .argument('[run]', 'an id, the start of one, or "latest"')
  .option('--limit <n>', 'how many to list, the newest first', count, 50)
  .addOption(jsonOption())
  .action((id: string | undefined, { limit, json }: OutputFlags & { limit: number }) => {
    const store = new RunStore(dataFolder());
    if (id === undefined) {
      const runs = store.list(limit);
      if (json) printJson({ runs });
      else console.log(runs.map(runLine).join('\n') || 'No runs yet. "lanescope run FILE" makes one.');
    } else {
      const run = store.read(store.resolve(id));
      if (json) printJson(runJson(run, run.cases));
      else console.log([adapterLine(run.adapter), ...run.cases.map(caseLine)].join('\n'));
    }
    store.close();
  });

function runLine({ id, createdAt, verdict, title, adapter, counts }: RunListing): string {
  const when = new Date(createdAt).toLocaleString('sv-SE');
  const details = styled('gray', `${describeCounts(counts)} on ${adapter.name}`);
  return `${id}  ${when}  ${verdictText(verdict)} ${printable(title)}  ${details}`;
}

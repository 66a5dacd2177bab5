import { Command } from 'commander';
import { writeWhole } from '../files/disk';
import { dataFolder } from '../machine/home';
import { renderReport } from '../report/report';
import { RunStore } from '../store/run-store';
import { jsonOption, type OutputFlags, printJson } from './command';

export const reportCommand: Command = new Command('report')
  .description('write stored runs as one HTML file')
  .argument('<run...>', 'ids, their starts, or "latest"')
  .requiredOption('-o, --output <file.html>', 'where to write it')
  .addOption(jsonOption())
  .action(async (names: string[], { output, json }: OutputFlags & { output: string }) => {
    const store = new RunStore(dataFolder());
    const runs = names.map((name) => store.resolve(name));
    await writeWhole(output, await renderReport(store, runs));
    store.close();
    if (json) printJson({ runs, report: output });
    else console.log(`Wrote ${output}.`);
  });

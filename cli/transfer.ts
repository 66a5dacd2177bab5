// The `export` and `import` commands move runs between machines.
import { Command } from 'commander';
import { describeHiddenName, describeTakenName } from '@core/history/history';
import { LIMITS } from '@core/limits';
import { formatBytes, plural } from '@core/wording';
import { readRequired, writeWhole } from '@main/files/disk';
import { renderReport } from '@main/report/report';
import { exportRuns } from '@main/store/archive/export-runs';
import { readExport } from '@main/store/archive/read-export';
import type { IncomingRun } from '@main/store/run-store';
import { jsonOption, type OutputFlags, printJson, type RecordFlags } from './command';
import { reportOption, resolveRuns, RUN_HELP, tellDropped, withStore } from './stored';
import { printable } from './text';
import { outputFile } from './output-file';

export const exportCommand: Command = new Command('export')
  .description('write whole runs to one file, for "import" on another machine')
  .argument('<run...>', RUN_HELP)
  .requiredOption('-o, --output <file.lanescope>', 'where to write it', outputFile('an export'))
  .addOption(jsonOption())
  .action((names: string[], { output, json }: OutputFlags & { output: string }) =>
    withStore(async (store) => {
      const runs = resolveRuns(store, names);
      const bytes = exportRuns(store, runs);
      await writeWhole(output, bytes);
      if (json) printJson({ runs, file: output, bytes: bytes.length });
      else console.log(`Wrote ${plural(runs.length, 'run')} to ${output} (${formatBytes(bytes.length)}).`);
    }),
  );

export const importCommand: Command = new Command('import')
  .description('add exported runs to History; those that it has already are left alone')
  .argument('<file...>', 'files that "export" wrote; if one is damaged, nothing is stored')
  .addOption(reportOption('all the runs in the files'))
  .addOption(jsonOption())
  .action(async (paths: string[], { report, json }: RecordFlags) => {
    let incoming: IncomingRun[] = [];
    for (const path of paths)
      incoming = incoming.concat(readExport(path, await readRequired(path, LIMITS.exportBytes)));
    const runs = [...new Set(incoming.map(({ header }) => header.id))];

    await withStore(async (store) => {
      const { added, takenNames, hiddenNames, dropped } = store.adopt(incoming);
      tellDropped(dropped);
      if (report) await writeWhole(report, await renderReport(store, runs));
      if (json) return printJson({ runs, added, takenNames, hiddenNames });
      for (const id of runs) {
        const { name, title, adapter } = store.readHeader(id);
        const state = added.includes(id) ? 'added       ' : 'already here';
        console.log(printable(`${id}  ${state}  ${name ? `${name} (${title})` : title} on ${adapter.name}`));
      }
      for (const taken of takenNames) console.log(printable(describeTakenName(taken)));
      for (const hidden of hiddenNames) console.log(printable(describeHiddenName(hidden)));
    });
  });

import type { Command } from 'commander';
import { runKernel } from '@core/run/run-kernel';
import { openDawn } from '../machine/dawn';
import { recordingCommand, type RecordFlags } from './command';
import { selectedCases, type SelectionFlags, withSelectionFlags } from './list';
import { Recording } from './recording';
import { caseLine, problemText } from './text';

export const testCommand: Command = withSelectionFlags(recordingCommand('test'))
  .description('run catalog cases')
  .action(async (queries: string[], flags: SelectionFlags & RecordFlags) => {
    const cases = selectedCases(queries, flags);
    const gpu = await openDawn(flags);
    const recording = new Recording(queries.join(' ') || 'catalog', gpu.adapter, flags);
    for (const entry of cases) {
      const result = await runKernel(gpu, entry.id, entry.kernel());
      recording.add([result]);
      recording.say(caseLine(result));
      if (result.verdict === 'pass') continue;
      for (const problem of result.problems) recording.say(problemText(problem, result.kernel.sources));
    }
    await recording.finish();
  });

import { type Command, Option } from 'commander';
import { matchesQuery } from '@core/catalog/catalog';
import { refuse } from '@core/problem';
import { compareRuns, describeChanges } from '@core/history/comparison/runs';
import { movedTo } from '@core/record/request';
import { isReference } from '@core/reference/adapter';
import { performAll } from '@core/run/perform';
import { threads } from '../machine/threads';
import { recordingCommand, type RecordFlags } from './command';
import { dawnGpus } from '../machine/gpus';
import { Recording } from './recording';
import { RUN_HELP, withStore } from './stored';
import { caseLine, problemText } from './text';

/** More passes than this are only counted. */
const FEW_CASES = 20;

export const rerunCommand: Command = recordingCommand('rerun')
  .description('run a stored run again, from its own sources, setups and inputs')
  .argument('<run>', RUN_HELP)
  .argument('[query...]', 'only the cases whose ids start with this; * stands for any text')
  .addOption(new Option('--on <where>', 'where to run (default: as it did)').choices(['gpu', 'reference']))
  .action((name: string, queries: string[], flags: RecordFlags & { on?: 'gpu' | 'reference' }) =>
    withStore(async (store) => {
      const run = store.read(store.search.resolve(name));
      const cases = run.cases.filter(
        ({ id }) => queries.length === 0 || queries.some((query) => matchesQuery(id, query)),
      );
      if (cases.length === 0)
        refuse(`Run ${run.id} has no such case. "lanescope runs ${run.id}" lists them.`);
      const place =
        flags.on ?? (isReference(run.adapter) && flags.adapter === undefined ? 'reference' : 'gpu');
      const jobs = cases.map(({ position }) => {
        const { id, kernel, request } = store.readRecipe(run.id, position);
        return { id, kernel, request: movedTo(place, request) };
      });

      const [{ request, kernel }] = jobs;
      const intent = { request, setup: kernel.setup, shard: run.options?.shard, planned: jobs.length };
      const gpus = dawnGpus(flags);
      const recording = await Recording.start(run.title, intent, gpus, flags);
      for await (const results of performAll(jobs, gpus, { threads })) {
        recording.add(results);
        for (const result of results.filter(
          ({ verdict }) => verdict !== 'pass' || cases.length <= FEW_CASES,
        )) {
          for (const problem of result.problems) recording.say(problemText(problem, result.kernel.sources));
          recording.say(caseLine(result));
        }
      }
      const comparison = compareRuns({ ...run, cases }, store.read(recording.header.id));
      recording.say(`Against run ${run.id}: ${describeChanges(comparison)}.`);
      await recording.finish({ original: run.id, regressions: comparison.regressions });
    }),
  );

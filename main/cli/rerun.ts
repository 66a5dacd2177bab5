import { type Command, Option } from 'commander';
import { matchesQuery } from '@core/catalog/catalog';
import { refuse } from '@core/problem';
import { compareRuns, describeChanges } from '@core/history/comparison/runs';
import { referenceAdapter } from '@core/reference/adapter';
import { runAgain } from '@core/run/run-again';
import { recordingCommand, type RecordFlags } from './command';
import { dawnGpus } from './gpus';
import { Recording } from './recording';
import { RUN_HELP, withStore } from './stored';
import { chooseGpu, gpuIfAny } from './target';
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
      const recipes = cases.map(({ position }) => store.readRecipe(run.id, position));

      const gpus = dawnGpus(flags);
      const wasOnReference = recipes[0].ranOn === 'reference' && flags.adapter === undefined;
      const on = run.options?.isCheck ? 'reference' : (flags.on ?? (wasOnReference ? 'reference' : 'gpu'));
      const gpu = await chooseGpu({ on }, gpus.standard);
      const adapter = gpu?.adapter ?? referenceAdapter(recipes[0].kernel.setup.subgroupSize);
      const options = gpu ? { shard: run.options?.shard } : run.options;
      const recording = new Recording(run.title, adapter, flags, { options, planned: cases.length });

      const how = { options, gpus: gpu && gpus, validator: await gpuIfAny(gpus.standard) };
      for await (const results of runAgain(recipes, how)) {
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

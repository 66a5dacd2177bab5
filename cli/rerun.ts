import { type Command, Option } from 'commander';
import { compareRuns, describeChanges } from '@core/history/comparison/runs';
import { measureOf, pointsOf } from '@core/history/history';
import { refuse } from '@core/problem';
import { isReference, matchesQuery, planToRepeat } from '@core/surface/cli';
import { jobsOf } from '@main/store/catalog-runs';
import { recordingCommand, type RecordFlags } from './command';
import { Recording } from './recording';
import { RUN_HELP, timeLines, withStore } from './stored';
import { caseLine, problemText } from './text';

/** With more cases than this, those that pass are only counted. */
const FEW_CASES = 20;

export const rerunCommand: Command = recordingCommand('rerun')
  .description('run a stored run again, from its own sources, setups and inputs')
  .argument('<run>', RUN_HELP)
  .argument('[query...]', 'only the cases whose ids start with this; * stands for any text')
  .addOption(new Option('--on <where>', 'where to run (default: as it did)').choices(['gpu', 'reference']))
  .action((name: string, queries: string[], flags: RecordFlags & { on?: 'gpu' | 'reference' }) =>
    withStore(async (store) => {
      const run = store.read(store.search.resolve(name));
      const isWanted = (id: string): boolean =>
        queries.length === 0 || queries.some((query) => matchesQuery(id, query));
      const jobs = jobsOf(store, run.id, isWanted);
      if (jobs.length === 0) refuse(`Run ${run.id} has no such case. "lanescope runs ${run.id}" lists them.`);
      const place =
        flags.on ?? (isReference(run.adapter) && flags.adapter === undefined ? 'reference' : 'gpu');
      if (place === 'gpu' && (flags.on ?? flags.adapter) && jobs[0].request.task === 'check')
        console.error(
          'A check always runs on the reference, and so does this one. "lanescope run" and "lanescope test" use a GPU.',
        );
      const isPartial = queries.length > 0 && jobs.length < (run.planned ?? run.cases.length);
      const original = isPartial
        ? { ...run, planned: undefined, options: { ...run.options, isPartial } }
        : run;
      const recording = new Recording(planToRepeat(original, jobs, place), flags);
      const header = await recording.perform((result, texts) =>
        result.verdict === 'pass' && jobs.length > FEW_CASES
          ? []
          : [
              ...result.problems.map((problem) => problemText(problem, texts)),
              caseLine(result),
              ...timeLines({ measure: measureOf(result), points: pointsOf(result) }),
            ],
      );
      const cases = run.cases.filter(({ id }) => isWanted(id));
      const comparison = compareRuns({ ...original, cases }, store.read(header.id));
      recording.say([`Against run ${run.id}: ${describeChanges(comparison)}.`]);
      await recording.finish({ original: run.id, regressions: comparison.regressions });
    }),
  );

import { proxy } from 'comlink';
import {
  type CaseProgress,
  type CaseResult,
  intentToRepeat,
  isReference,
  movedTo,
  newRun,
  refuse,
} from '@core';
import { call } from '../host/api';
import { useCatalog } from './catalog';
import { useHistory } from './history';
import { useOverview } from './overview';
import { useRunner } from './runner';
import { engines, useSession } from './session';

/** Runs a stored run again from the store alone, and shows the two side by side. */
export async function runAgain(run: string): Promise<void> {
  const [session, runner, history] = [useSession(), useRunner(), useHistory()];
  const [original, recipes] = await Promise.all([call('readRun', { run }), call('readRecipes', { run })]);
  const place = isReference(original.adapter) || session.whyNoAdapter ? 'reference' : 'gpu';
  const jobs = recipes.map(({ id, kernel, request }) => ({ id, kernel, request: movedTo(place, request) }));
  const { kernel } = jobs.at(0) ?? refuse('This run has no cases.');
  const [{ title }, { agenda, ...intent }] = [original, intentToRepeat(original, jobs)];

  const again = await runner.occupy({ title, total: jobs.length }, async () => {
    const adapter = await session.adapterFor(place, kernel.setup.subgroupSize);
    const header = newRun(title, adapter, intent);
    let done = 0;
    const listener = proxy({
      progress: (current: CaseProgress) => runner.advance({ current }),
      async results(results: CaseResult[]): Promise<void> {
        await history.record(header, results, done === 0 ? agenda : undefined);
        done += results.length;
        runner.advance({ done, share: done / jobs.length, current: undefined });
      },
    });
    await engines.running.use((engine) => engine.runAll(jobs, listener));
    return header.id;
  });
  if (agenda) await useCatalog().recall();
  if (!again) return;
  history.selected = [run, again];
  await useOverview().showComparison(run, again);
}

import { proxy } from 'comlink';
import { refuse } from '@core/problem';
import { type CaseProgress, type CaseResult, newRun } from '@core/record/record';
import { call } from '../host/api';
import { useHistory } from './history';
import { useOverview } from './overview';
import { useRunner } from './runner';
import { engines, useSession } from './session';

/** Runs a stored run again from the store alone, and shows the two side by side. */
export async function runAgain(run: string): Promise<void> {
  const [session, runner, history] = [useSession(), useRunner(), useHistory()];
  const [{ title, options }, recipes] = await Promise.all([
    call('readRun', { run }),
    call('readRecipes', { run }),
  ]);
  const first = recipes.at(0) ?? refuse('This run has no cases.');
  const on = first.ranOn === 'reference' || options?.isCheck || session.whyNoAdapter ? 'reference' : 'gpu';

  const again = await runner.occupy({ title, total: recipes.length }, async () => {
    const adapter = await session.adapterFor(on, first.kernel.setup.subgroupSize);
    const header = newRun(title, adapter, { options, planned: recipes.length });
    let done = 0;
    const onResults = proxy(async (results: CaseResult[]) => {
      await history.record(header, results);
      done += results.length;
      runner.advance({ done, share: done / recipes.length, current: undefined });
    });
    const listener = proxy({ progress: (current: CaseProgress) => runner.advance({ current }) });
    await engines.running.use((engine) => engine.runAgain({ recipes, on, options }, onResults, listener));
    return header.id;
  });
  if (!again) return;
  history.selected = [run, again];
  await useOverview().showComparison(run, again);
}

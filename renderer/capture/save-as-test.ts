// Keeps the dispatch in a tab as a folder test, as `capture --save` does.
import { refuse } from '@core/problem';
import { describeVarying, varyingBuffersOf, whyNotExpectable } from '@core/record/expectable';
import type { Performed } from '@core/record/record';
import { planOf } from '@core/surface/window';
import type { SavedTest } from '@main/api/capture-calls';
import { call } from '../host/api';
import { loadToRun } from '../state/assemble';
import { chooseFolder, useFolders } from '../state/folders';
import { useHistory } from '../state/history';
import { usePrompts } from '../state/prompts';
import { useRunner } from '../state/runner';
import { useSession } from '../state/session';
import type { Tab } from '../state/tab';
import { testOf } from '../state/tab-test';

export async function saveAsTest(tab: Tab): Promise<void> {
  const prompts = usePrompts();
  const captured = await capturedCaseOf(tab);
  const { number } = captured?.dispatch ?? refuse(`${tab.file} is not a captured dispatch.`);
  const folder = await chooseFolder('save');
  if (!folder) return;
  const result = tab.isEdited ? await runEdited(tab) : captured;
  if (!result) return;
  if (result !== captured && result.verdict === 'error')
    refuse(`Nothing was saved, as the edited kernel does not run. ${result.summary}`);

  const test = { folder, number, result };
  const saved = await call('saveAsTest', test);
  if (saved.clashes.length > 0) {
    const cause = 'The folder has a test of that name, with other contents.';
    if (!(await prompts.ask(`Overwrite ${saved.clashes.join(', ')}?`, cause, 'Overwrite'))) return;
    await call('saveAsTest', { ...test, overwrite: true });
  }
  prompts.tell({ text: `Saved ${saved.file} in ${folder}. ${describeExpected(saved, result)}` });
  await useFolders().refresh();
}

/** A whole check of the dispatch, if that is on show, knows more than the capture did. */
async function capturedCaseOf({ origin, outcome }: Tab): Promise<Performed | undefined> {
  if (outcome?.result.dispatch) return outcome.result;
  return origin.kind === 'run'
    ? (await useHistory().readCase(origin.run, origin.position)).result
    : undefined;
}

/** The program's output says nothing of an edited kernel, and the tab's last run may be stale, or bent by the debugger. */
async function runEdited(tab: Tab): Promise<Performed | undefined> {
  // Only a comparison of the GPU with the reference can pass, so this asks for both wherever there is a GPU.
  const on = useSession().whyNoAdapter ? 'reference' : 'auto';
  const { isEdited, hostMistakes } = await testOf(tab);
  const plan = planOf({ ...(await loadToRun(tab)), isEdited, hostMistakes }, { task: 'run', on });
  let result: Performed | undefined;
  await useRunner().runMany(plan, ({ results }) => void ([result] = results));
  return result;
}

function describeExpected({ expected }: SavedTest, result: Performed): string {
  if (expected.length === 0)
    return `It expects no values, as ${whyNotExpectable(result)}, and is held against the reference.`;
  const varying = varyingBuffersOf(result);
  const rest =
    varying.length > 0 ? ` The rest is held against the reference, as ${describeVarying(varying)}.` : '';
  return `It expects the values of ${expected.join(', ')}.${rest}`;
}

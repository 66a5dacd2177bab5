import { sameBytes } from '@core/data/scalars';
import { refuse } from '@core/problem';
import { describeVarying, varyingBuffersOf } from '@core/record/expectable';
import type { CaseResult } from '@core/record/record';
import { keepAsExpected } from '@core/surface/window';
import { call } from '../host/api';
import { SetupDraft } from '../setup/setup-draft';
import { useFolders } from './folders';
import { usePrompts } from './prompts';
import { save } from './save-files';
import { useSession } from './session';
import type { Tab } from './tab';

/** Makes the output that is shown the one that the setup expects, and saves the kernel as a test. */
export async function keepExpected(tab: Tab): Promise<void> {
  const { outcome } = tab;
  if (!outcome || tab.isStale) refuse('Run the kernel as it now stands, and then keep its output.');
  if (tab.files[tab.setupFile].isGone)
    refuse(`${tab.setupFile} is gone from disk. Write it back, or forget it, first.`);
  const { result } = outcome;
  const draft = SetupDraft.of(tab);
  const { stopAfter } = result.kernel.setup;
  if (stopAfter !== draft.get(['stopAfter']))
    refuse(`This run stopped after pass ${stopAfter}. Run every pass, and then keep the output.`);
  const leftOut = await agreeOnBuffers(tab, underPresentName(tab, result));
  if (!leftOut || !(await save(tab)) || !tab.path) return;

  const { expect, fitInputs, files, buffers } = keepAsExpected(underPresentName(tab, result), leftOut);
  for (const [name, bytes] of Object.entries(files))
    await call('writeExpected', { kernel: tab.path, name, bytes });
  draft.set(['expect'], expect);
  if (fitInputs) draft.set(['fitInputs'], fitInputs);
  const size = draft.get(['sweep', 'subgroupSize']) ? undefined : sizeBehind(result);
  if (size) draft.set(['subgroupSize'], size);
  if (!(await save(tab))) return;
  const where = size ? `, at subgroup size ${size}` : '';
  usePrompts().tell({ text: `${tab.setupFile} now expects these values of ${buffers.join(', ')}${where}.` });
  // The sidebar lists a folder's tests, which now include this one.
  if (useFolders().all.some(({ path }) => tab.path?.startsWith(path)))
    useSession().preferences.sidebar = 'catalog';
}

/** Save As may have renamed the kernel since the run, and the files of kept values take the present name. */
function underPresentName({ file }: Tab, result: CaseResult): CaseResult {
  return { ...result, kernel: { ...result.kernel, file } };
}

/** Asks if the output may be wrong to keep. Gives the buffers to leave out, or nothing if the user declines. */
async function agreeOnBuffers({ combination, path }: Tab, result: CaseResult): Promise<string[] | undefined> {
  const { buffers, files } = keepAsExpected(result);
  const replaced: string[] = [];
  for (const [name, bytes] of Object.entries(files)) {
    const present =
      path && !Object.hasOwn(result.kernel.data, name) && (await call('readBeside', { kernel: path, name }));
    if (present && !sameBytes(present, bytes)) replaced.push(name);
  }
  const varying = varyingBuffersOf(result);
  const doubts = [
    result.verdict === 'fail' ? 'This run failed.' : [],
    varying.length > 0 ? `Another run may rightly differ, as ${describeVarying(varying)}.` : [],
    replaced.map((name) => `${name} holds other values, and would be replaced.`),
  ].flat();
  if (doubts.length === 0 && !combination) return [];

  const who = combination ? 'every combination of the sweep' : 'the setup';
  const text = [...doubts, `From now on ${who} would expect these values of ${buffers.join(', ')}.`].join(
    ' ',
  );
  const others = buffers.filter((name) => !varying.includes(name));
  const only = `Keep Only ${others.join(', ')}`;
  const choices = varying.length > 0 && others.length > 0 ? [only, 'Keep All'] : ['Keep'];
  const choice = await usePrompts().ask('Keep as expected?', text, ...choices);
  return choice === undefined ? undefined : choice === only ? varying : [];
}

/** The status bar may have set the run's subgroup size, and the values of a kernel that uses subgroups may hold only there. */
function sizeBehind({ kernel: { setup }, needs = [] }: CaseResult): number | undefined {
  const seesSize = setup.subgroupSizeOverride !== undefined || needs.some(({ name }) => name === 'subgroups');
  return seesSize ? setup.subgroupSize : undefined;
}

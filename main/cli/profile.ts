import { type Command, Option } from 'commander';
import { refuse } from '@core';
import { dataFolder } from '../machine/home';
import { RunStore } from '../store/run-store';
import { recordingCommand, type RecordFlags } from './command';
import {
  type KernelFlags,
  type LoadedKernel,
  loadKernel,
  withKernelFlags,
  withRunFlags,
} from './kernel-flags';
import { performKernel } from './one-kernel';
import { profileJson } from './profile-json';
import { profileText } from './profile-text';
import { RUN_HELP } from './stored';
import { requestOf, type TargetFlags, withTargetFlags } from './target';
import { caseLine, problemText } from './text';

interface ProfileFlags extends KernelFlags, RecordFlags, TargetFlags {
  run?: string;
}

export const profileCommand: Command = withTargetFlags(
  withKernelFlags(recordingCommand('profile')),
  'both, with a GPU that is not in software',
)
  .description('say why a kernel is slow: count what each line does, and time it on a real GPU')
  .option('--force', 'count every workgroup, however large the dispatch is')
  // A profile never checks, but takes a command line that was written for `run`.
  .addOption(new Option('--no-check').hideHelp())
  .addOption(
    new Option(
      '--run <run>',
      `in place of <file>, take the id of a case, or the number of a captured dispatch, in ${RUN_HELP}`,
    ).conflicts(['input', 'fill', 'define', 'include', 'prepend']),
  )
  .action(async (subject: string, flags: ProfileFlags) => {
    const { run } = flags;
    const loaded = run === undefined ? await loadKernel(subject, flags) : storedKernel(run, subject, flags);
    const { result, recording } = await performKernel(loaded, requestOf('profile', flags), flags);
    recording.add([result]);

    if (result.profile) recording.say(profileText(result.profile, result.kernel.sources));
    for (const problem of result.problems) recording.say(problemText(problem, loaded.texts));
    recording.say(caseLine(result));
    await recording.finish(profileJson(result));
  });

function storedKernel(name: string, wanted: string, flags: KernelFlags): LoadedKernel {
  const store = new RunStore(dataFolder());
  const { id: run, cases, subject } = store.read(store.search.resolve(name));
  const found =
    cases.find(({ id }) => id === wanted || id.startsWith(`#${wanted.replace(/^#/, '')} `)) ??
    refuse(`Run ${run} has no case ${wanted}. "lanescope runs ${run}" lists them.`);
  const { kernel } = store.readRecipe(run, found.position);
  store.close();
  const setup = withRunFlags(kernel.setup, flags);
  return { kernel: { ...kernel, setup }, subject, texts: kernel.sources, locate: (problems) => problems };
}

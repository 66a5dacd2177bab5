// `lanescope test PATH`: the setups of a project, once or on every change.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import {
  type FileTest,
  fileTestsOf,
  type Gpus,
  perform,
  refuse,
  type Setup,
  SETUP_SUFFIX,
  shardOf,
  SUITES,
  withoutBulk,
} from '@core';
import { nameIn, pathInFolder, readIfPresent } from '../files/disk';
import { findTestedKernels, kernelOfSetup } from '../files/test-folder';
import { threads } from '../machine/threads';
import type { RecordFlags } from './command';
import { dawnGpus } from '../machine/gpus';
import { withRunFlags } from './kernel-flags';
import type { SelectionFlags } from './list';
import { Recording } from './recording';
import { reachOf, type SourceFlags, withComposition } from './source-flags';
import { requestOf, type TargetFlags } from './target';
import { caseLine, problemText } from './text';

const POLL_MILLISECONDS = 400;

export interface TestFlags extends SelectionFlags, RecordFlags, TargetFlags, SourceFlags {
  watch?: boolean;
}

interface FoundKernel {
  id: string;
  path: string;
  /** The folder that was named on the command line. */
  root: string;
}

/** For each kernel, the files that its last run looked for, and the state that each was in. */
type Stamps = Map<string, Map<string, string>>;

/** A suite's name means the suite even beside a folder of that name, which is then `./scan`. */
export function isPath(query: string): boolean {
  return existsSync(query) && !SUITES.some(({ name }) => name === query);
}

export async function testFiles(paths: string[], flags: TestFlags): Promise<void> {
  const stray = paths.find((path) => !isPath(path));
  if (stray !== undefined) refuse(`${stray} was not found. Catalog cases and files are tested separately.`);
  if (flags.watch && flags.json) refuse('--json prints one document, so it does not go with --watch.');
  const [gpus, stamps] = [dawnGpus(flags), new Map() as Stamps];

  const kernels = await findKernels(paths);
  if (kernels.length === 0)
    refuse(
      `No setup was found in ${paths.join(', ')}. A test is a name.wgsl with a name${SETUP_SUFFIX} beside it.`,
    );
  await testKernels(paths.join(' '), kernels, gpus, flags, stamps);

  for (let hasRun = true; flags.watch;) {
    if (hasRun) console.log('Watching for changes. Ctrl+C stops.');
    await setTimeout(POLL_MILLISECONDS);
    // A folder may vanish for a moment, as in a checkout.
    const changed = (await findKernels(paths).catch(() => [])).filter(({ path }) =>
      hasChanged(stamps.get(path)),
    );
    hasRun = changed.length > 0;
    if (hasRun) await testKernels(changed.map(({ id }) => id).join(' '), changed, gpus, flags, stamps);
  }
}

async function findKernels(paths: string[]): Promise<FoundKernel[]> {
  const found = new Map<string, FoundKernel>();
  for (const given of paths.map((path) => resolve(path))) {
    const isFolder = statSync(given).isDirectory();
    const [root, file] = [isFolder ? given : dirname(given), basename(given)];
    const names = isFolder
      ? await findTestedKernels(root)
      : [file.endsWith(SETUP_SUFFIX) ? kernelOfSetup(file, readdirSync(root)) : file];
    for (const path of names.map((name) => join(root, name)))
      found.set(path, { id: nameIn(paths.length > 1 ? '.' : root, path), path, root });
  }
  return [...found.values()];
}

function stampOf(path: string): string {
  const stats = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return `${stats?.ctimeMs} ${stats?.size}`;
}

function hasChanged(stamps: Map<string, string> | undefined): boolean {
  return !stamps || [...stamps].some(([path, stamp]) => stampOf(path) !== stamp);
}

function testsOf({ id, path, root }: FoundKernel, flags: TestFlags, stamps: Stamps): Promise<FileTest[]> {
  const [folder, seen] = [dirname(path), new Map<string, string>()];
  stamps.set(path, seen);
  return fileTestsOf(
    id,
    async (name) => {
      const file = await pathInFolder(folder, name, [root, ...reachOf(flags)]);
      seen.set(file, stampOf(file));
      return readIfPresent(file);
    },
    (setup) => withoutFixedAxes(withRunFlags(withComposition(setup, flags, folder), flags), flags),
  );
}

/** Flags win over the setup, so what they set is not swept. */
function withoutFixedAxes(setup: Setup, { set = {}, define = {}, subgroupSize }: TestFlags): Setup {
  for (const name of Object.keys(set)) delete setup.sweep?.overrides?.[name];
  for (const name of Object.keys(define)) delete setup.sweep?.defines?.[name];
  if (subgroupSize) delete setup.sweep?.subgroupSize;
  return setup;
}

async function testKernels(
  title: string,
  kernels: FoundKernel[],
  gpus: Gpus,
  flags: TestFlags,
  stamps: Stamps,
): Promise<void> {
  let tests: FileTest[] = [];
  for (const kernel of kernels) tests.push(...(await testsOf(kernel, flags, stamps)));
  if (flags.shard) tests = shardOf(tests, flags.shard);
  const { subgroupSize, shard } = flags;
  const request = requestOf('run', flags);
  const recording = await Recording.start(
    title,
    { request, setup: { subgroupSize }, shard, planned: tests.length },
    gpus,
    flags,
  );

  // Taken off the list, as each holds on to the data files of its kernel.
  for (let test = tests.shift(); test; test = tests.shift()) {
    const result = await test.run(request, (job) => perform(job, gpus, { threads }));
    const { verdict, problems, kernel } = result;
    recording.add([withoutBulk(result)]);
    recording.say(caseLine(result));
    for (const problem of problems.filter(({ severity }) => verdict !== 'pass' || severity !== 'info'))
      recording.say(problemText(problem, { ...kernel.sources, ...test.texts }));
  }
  await recording.finish();
}

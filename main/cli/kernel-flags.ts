// From a file and the flags that adjust it to a kernel.
import { basename, dirname, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import {
  type DataFiles,
  decodeText,
  fileNamedBy,
  gatherFiles,
  JsonDocument,
  type Kernel,
  LIMITS,
  locateInSetup,
  numberIn,
  type OverrideValues,
  parseSetup,
  type Problem,
  refuse,
  type Setup,
  SETUP_SUFFIX,
  setupFileOf,
  type Sources,
  subjectOf,
  type Value,
  valueSchema,
} from '@core';
import { isInside, nameIn, pathInFolder, readIfPresent, readRequired } from '../files/disk';
import { count, wholeNumber } from './command';
import { reachOf, type SourceFlags, withComposition, withSourceFlags } from './source-flags';

export type Assignments = Record<string, string>;

export interface KernelFlags extends SourceFlags {
  entry?: string;
  dispatch?: number[];
  set?: Assignments;
  elements?: number;
  input?: Assignments;
  fill?: string;
  loopLimit?: number | 'off';
  stopAfter?: number;
  subgroupSize?: Setup['subgroupSize'];
}

export interface LoadedKernel {
  kernel: Kernel;
  /** What tells its runs from those of another file of its name. */
  subject: string | undefined;
  /** The sources and the setup file, for quoting in messages. */
  texts: Sources;
  /** Gives the problems that lie in the setup file their places there. */
  locate: (problems: Problem[]) => Problem[];
}

export function withKernelFlags(command: Command): Command {
  return withSourceFlags(command)
    .argument('<file>', 'a WGSL kernel; a setup beside it is used')
    .option('--entry <name>', 'the entry point')
    .option('--dispatch <x[,y[,z]]>', 'workgroups along each axis', parseExtent)
    .option('--set <override=value>', 'the value of an override', collectAssignment)
    .option('--elements <n>', 'the length of each runtime-sized array that no input sizes', count)
    .option(
      '--input <name=spec>',
      'zeros, iota, random[:SEED], JSON, @FILE or @FILE.npz:ARRAY',
      collectAssignment,
    )
    .option('--fill <spec>', 'the input of every other buffer')
    .option('--stop-after <pass>', 'end the last round after this pass, from 1', count)
    .option('--loop-limit <n|off>', 'loop trips that one invocation may take', parseLoopLimit);
}

export function parseExtent(text: string): number[] {
  const sizes = text.trim().split(/\s*[,x×]\s*|\s+/i);
  if (sizes.length > 3) throw new InvalidArgumentError('Expected at most three numbers.');
  return sizes.map((size) => wholeNumber(size, 0));
}

export function collectAssignment(text: string, earlier: Assignments = {}): Assignments {
  const [, name, value] = /^\s*([^=]+?)\s*=\s*(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Expected NAME=VALUE.');
  return { ...earlier, [name]: value };
}

function parseLoopLimit(text: string): number | 'off' {
  return text.toLowerCase() === 'off' ? 'off' : Math.min(count(text), 2 ** 32 - 1);
}

/** `variant` takes the place of the setup that is written beside it. */
export async function loadKernel(path: string, flags: KernelFlags, variant?: Setup): Promise<LoadedKernel> {
  if (path.toLowerCase().endsWith(SETUP_SUFFIX)) refuse(`${path} is a setup. Name the kernel beside it.`);
  const [folder, file] = [dirname(resolve(path)), basename(path)];
  const setupFile = setupFileOf(file);
  const source = decodeText(file, await readRequired(path, LIMITS.sourceBytes));
  const setupText = decodeText(setupFile, (await readIfPresent(setupFileOf(path))) ?? new Uint8Array());

  const data: DataFiles = {};
  const written = withComposition(variant ?? parseSetup(setupFile, setupText), flags, folder);
  const setup = await withInputs(withRunFlags(written, flags), flags, folder, data);
  const kernel = await gatherFiles({ file, sources: { [file]: source }, setup, data }, async (name) =>
    readIfPresent(await pathInFolder(folder, name, reachOf(flags))),
  );
  return {
    kernel,
    subject: subjectOf(resolve(path)),
    texts: { ...kernel.sources, [setupFile]: setupText },
    locate: (problems) => locateInSetup(problems, setup, setupFile, setupText),
  };
}

export function withRunFlags(written: Setup, flags: KernelFlags): Setup {
  const { entry, dispatch, set, elements, loopLimit, subgroupSize } = flags;
  const setup = structuredClone(written);
  if (entry !== undefined) {
    // Of several passes, --entry picks those that run it.
    const passes = setup.passes?.filter((pass) => (pass.entry ?? written.entry) === entry);
    Object.assign(setup, { entry, passes: passes?.length ? passes : undefined });
  }
  if (dispatch) for (const holder of [setup, ...(setup.passes ?? [])]) holder.dispatch = dispatch;
  for (const [name, text] of Object.entries(set ?? {})) {
    setup.overrides = { ...setup.overrides, [name]: overrideValue(name, text) };
    for (const pass of setup.passes ?? []) delete pass.overrides?.[name];
  }
  if (elements !== undefined) {
    setup.elements = elements;
    for (const buffer of Object.values(setup.buffers ?? {})) delete buffer.elements;
  }
  if (flags.stopAfter)
    Object.assign(setup, { stopAfter: flags.stopAfter, benchmark: undefined, iterations: undefined });
  if (subgroupSize !== undefined) setup.subgroupSize = subgroupSize;
  return loopLimit === undefined ? setup : { ...setup, loopLimit };
}

export function overrideValue(name: string, text: string): OverrideValues[string] {
  const word = text.trim().toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  // WGSL's suffixes are welcome, but a hexadecimal number may end in f.
  const value = numberIn(word.replace(word.includes('0x') ? /[iu]$/ : /(?<=[\d.])[iufh]$/, ''));
  return Number.isFinite(value)
    ? Number(value)
    : refuse(`The override ${name} takes a number, true or false, and not "${text}".`);
}

async function withInputs(
  setup: Setup,
  { input = {}, fill }: KernelFlags,
  folder: string,
  data: DataFiles,
): Promise<Setup> {
  async function valueOf(name: string, spec: string): Promise<Value> {
    const path = fileNamedBy(spec);
    if (path === undefined) return /^\s*[[{"]/.test(spec) ? parseJsonSpec(name, spec) : spec;
    // A run names its files without the user's own folders.
    const key = isInside(folder, resolve(path)) ? nameIn(folder, path) : `${name}/${basename(path)}`;
    data[key] = await readRequired(path);
    return spec.replace(path, () => key);
  }

  if (fill !== undefined) setup.fill = await valueOf('fill', fill);
  for (const [name, spec] of Object.entries(input)) {
    setup.buffers = {
      ...setup.buffers,
      [name]: { ...setup.buffers?.[name], input: await valueOf(name, spec) },
    };
  }
  return setup;
}

function parseJsonSpec(name: string, spec: string): Value {
  const parsed = valueSchema.safeParse(new JsonDocument(`the input of ${name}`, spec).value);
  return parsed.success ? parsed.data : refuse(`The input of ${name} holds a null, which is no WGSL value.`);
}

// From the options of a call to a job.
import { basename, dirname, resolve } from 'node:path';
import {
  decodeText,
  describeIssue,
  gatherFiles,
  type Job,
  type Kernel,
  refuse,
  type RunRequest,
  settingAt,
  type Setup,
  setupSchema,
  z,
} from '@core';
import { requestOf } from '../cli/target';
import { pathInFolder, readIfPresent, readRequired } from '../files/disk';
import { readSetupBeside } from '../files/test-folder';
import type { SetupOptions } from './lanescope';
import type { Call } from './messages';
import { type Binary, bytesFor, isBinary } from './typed-arrays';

const UNNAMED_FILE = 'kernel.wgsl';

/** The type checker holds lanescope.d.ts to the keys of a setup. */
export type DeclaredSetup = Pick<SetupOptions, Exclude<keyof Setup, '$schema' | 'version' | 'sweep'>>;

const common = {
  source: z.string().optional(),
  file: z.string().optional(),
  root: z.string().optional(),
  adapter: z.string().optional(),
  keep: z.boolean().optional(),
  permuteLanes: z.int().min(0).optional(),
};
const placed = {
  ...common,
  on: z.enum(['both', 'gpu', 'reference']).optional(),
  shuffleWorkgroups: z.int().min(0).optional(),
};
const OPTIONS = {
  check: common,
  run: { ...placed, check: z.boolean().optional(), force: z.boolean().optional() },
  profile: { ...placed, force: z.boolean().optional() },
  trace: {
    ...placed,
    workgroup: z.union([z.int().min(0), z.array(z.int().min(0)).min(1).max(3)]).optional(),
    pass: z.int().min(1).optional(),
    turn: z.int().min(1).optional(),
    writer: z.string().optional(),
    light: z.boolean().optional(),
    values: z.boolean().optional(),
  },
};
type Options = z.infer<z.ZodObject<typeof OPTIONS.run & typeof OPTIONS.trace>>;

/** A typed array, and the data file that stands for it in the setup. */
interface Attachment {
  buffer: unknown;
  file: string;
  contents: Binary;
}

export async function readCall({
  name,
  options: given,
  folder,
}: Call): Promise<{ job: Job; adapter?: string; keep?: boolean; values: boolean }> {
  const attachments = detachBinaries(given);
  const own = OPTIONS[name];
  const parsed = z.strictObject({ ...setupSchema.shape, ...own }).safeParse(given, { error: describeIssue });
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    refuse(`${path.join('.') || `The options of ${name}()`}: ${message}`);
  }
  const options: Options = parsed.data;
  const setup = Object.fromEntries(
    Object.entries(parsed.data).filter(([key, value]) => !Object.hasOwn(own, key) && value !== undefined),
  );
  const kernel = await kernelOf(options, setup, attachments, folder);
  const { adapter, keep, values = false } = options;
  return { job: { id: kernel.file, kernel, request: requestFor(name, options) }, adapter, keep, values };
}

/** Puts the name of a data file in the place of each typed array. */
function detachBinaries(options: unknown): Attachment[] {
  const entriesOf = (key: string): [string, unknown][] => Object.entries(settingAt(options, [key]) ?? {});
  const holders = [
    ...entriesOf('buffers').map(([buffer, holder]) => ({ buffer, holder, key: 'input' })),
    ...entriesOf('expect').map(([, holder]) => ({
      buffer: settingAt(holder, ['buffer']),
      holder,
      key: 'values',
    })),
  ];
  return holders.flatMap(({ buffer, holder, key }, index) => {
    if (isBinary(holder)) refuse(`Give the contents of ${String(buffer)} as { ${key}: … }.`);
    const contents = settingAt(holder, [key]);
    if (!isBinary(contents)) return [];
    const file = key === 'input' ? `${String(buffer)}.bin` : `${String(buffer)}.expected-${index}.bin`;
    Reflect.set(holder as object, key, `@${file}`);
    return { buffer, file, contents };
  });
}

function requestFor(name: Call['name'], options: Options): RunRequest {
  const request = requestOf(name, name === 'check' ? { ...options, on: 'reference' } : options);
  if (name !== 'trace') return request;
  const { workgroup, pass = 1, turn = 1, writer, light } = options;
  return { ...request, trace: { workgroup, pass: pass - 1, turn: turn - 1, writerOf: writer, light } };
}

async function kernelOf(
  { source, file, root }: Options,
  given: Setup,
  attachments: Attachment[],
  workingFolder: string,
): Promise<Kernel> {
  if ((source === undefined) === (file === undefined))
    refuse('Give either `source`, the text of a kernel, or `file`, its path.');
  const path = resolve(workingFolder, file ?? UNNAMED_FILE);
  const [folder, name] = [dirname(path), basename(path)];
  const text = source ?? decodeText(name, await readRequired(path));
  const setup = file === undefined ? given : merged(await readSetupBeside(path), given);

  // The caller's own paths may lead anywhere, which those of a setup file may not.
  const named = [
    ...(given.includeFolders ?? []),
    ...Object.values(given.packages ?? {}),
    ...(given.prepend ?? []),
  ].map((each) => resolve(folder, each));
  const reach = root === undefined ? named : [...named, resolve(workingFolder, root)];
  const unconverted = Object.fromEntries(attachments.map((each) => [each.file, new Uint8Array()]));
  const kernel = await gatherFiles(
    { file: name, sources: { [name]: text }, setup, data: unconverted },
    async (other) => readIfPresent(await pathInFolder(folder, other, reach)),
  );
  for (const { buffer, file: data, contents } of attachments)
    kernel.data[data] = bytesFor(kernel, String(buffer), contents);
  return kernel;
}

function merged(written: Setup, given: Setup): Setup {
  const byName = (['buffers', 'overrides', 'defines', 'samplers'] as const)
    .filter((key) => written[key] && given[key])
    .map((key) => [key, { ...written[key], ...given[key] }] as const);
  return { ...written, ...given, ...Object.fromEntries(byName) };
}

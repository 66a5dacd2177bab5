import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Command } from 'commander';
import {
  type CaseResult,
  type Gpus,
  perform,
  refuse,
  resultOfError,
  type RunRequest,
  type Setup,
  type Sources,
  testVariantsOf,
  withoutBulk,
} from '@core';
import { nameIn, writeWhole } from '../files/disk';
import { findComputeKernels, readSetupBeside } from '../files/test-folder';
import { dawnGpus } from '../machine/gpus';
import { threads } from '../machine/threads';
import { junitOption, recordingCommand, type RecordFlags } from './command';
import { findingsJson } from './json';
import { type KernelFlags, loadKernel, withKernelFlags } from './kernel-flags';
import { performKernel } from './one-kernel';
import { withProgress } from './progress';
import { Recording } from './recording';
import { type SarifFile, sarifJson } from './sarif';
import { subgroupSizeOption } from './target';
import { caseLine, needsLines, problemText } from './text';

interface CheckFlags extends KernelFlags, RecordFlags {
  permuteLanes?: boolean;
  sarif?: string;
}

/** A kernel, with one combination of the values that its setup sweeps. */
interface Subject {
  id: string;
  path: string;
  /** Absent if the setup cannot be read. */
  setup?: Setup;
}

export const checkCommand: Command = withKernelFlags(recordingCommand('check'))
  .description("find a kernel's races and other faults, on the CPU reference")
  .argument('[more...]', 'more kernels; a folder stands for all those in it')
  .addOption(subgroupSizeOption('check at this subgroup size only'))
  .option('--permute-lanes', 'also warn if the outputs depend on which invocations share a subgroup')
  .addOption(junitOption())
  .option('--sarif <file.sarif>', 'write the findings as SARIF')
  .action(async (path: string, more: string[], flags: CheckFlags) => {
    const request: RunRequest = {
      task: 'check',
      on: 'reference',
      permuteLanes: flags.permuteLanes ? 1 : undefined,
    };
    const isOne = more.length === 0 && !statSync(path, { throwIfNoEntry: false })?.isDirectory();
    await (isOne ? checkOne(path, request, flags) : checkMany([path, ...more], request, flags));
  });

async function checkOne(path: string, request: RunRequest, flags: CheckFlags): Promise<void> {
  const loaded = await loadKernel(path, flags);
  const { result, recording } = await performKernel(loaded, request, flags);
  recording.add([result]);
  for (const problem of result.problems) recording.say(problemText(problem, loaded.texts));
  for (const line of [...needsLines(result), caseLine(result)]) recording.say(line);
  if (flags.sarif)
    await writeWhole(flags.sarif, sarifJson([{ path: nameIn('.', path), problems: result.problems }]));
  await recording.finish({ findings: findingsJson(result) });
}

async function checkMany(paths: string[], request: RunRequest, given: CheckFlags): Promise<void> {
  const folders = paths.filter(isFolder);
  const flags = { ...given, root: [...(given.root ?? []), ...folders.map((folder) => resolve(folder))] };
  const subjects = await subjectsIn(paths);
  const gpus = dawnGpus(flags);
  const intent = { request, setup: { subgroupSize: flags.subgroupSize }, planned: subjects.length };
  const recording = await Recording.start(paths.join(' '), intent, gpus, flags);

  const [files, findings]: [SarifFile[], object[]] = [[], []];
  for (const subject of subjects) {
    const { result, texts } = await checkSubject(subject, request, gpus, flags);
    recording.add([withoutBulk({ ...result, request })]);
    for (const line of [caseLine(result), ...needsLines(result)]) recording.say(line);
    for (const problem of result.problems) recording.say(problemText(problem, texts));
    files.push({ path: subject.path, problems: result.problems });
    findings.push(...findingsJson(result).map((finding) => ({ ...finding, case: subject.id })));
  }
  if (flags.sarif) await writeWhole(flags.sarif, sarifJson(files));
  await recording.finish({ findings });
}

function isFolder(path: string): boolean {
  return (statSync(path, { throwIfNoEntry: false }) ?? refuse(`${path} was not found.`)).isDirectory();
}

async function subjectsIn(paths: string[]): Promise<Subject[]> {
  const files = new Set<string>();
  for (const path of paths) {
    const found = isFolder(path) ? (await findComputeKernels(path)).map((name) => join(path, name)) : [path];
    if (found.length === 0)
      refuse(`No WGSL file in ${path} has a @compute entry point, or a setup beside it.`);
    for (const file of found) files.add(nameIn('.', file));
  }
  const subjects: Subject[] = [];
  for (const path of files) {
    const variants = await readSetupBeside(path)
      .then(testVariantsOf)
      .catch(() => [{ query: '', setup: undefined }]);
    subjects.push(...variants.map(({ query, setup }) => ({ id: path + query, path, setup })));
  }
  return subjects;
}

/** A file that cannot be read gives an `error`, so that the others are still checked. */
async function checkSubject(
  { id, path, setup }: Subject,
  request: RunRequest,
  gpus: Gpus,
  flags: CheckFlags,
): Promise<{ result: CaseResult; texts?: Sources }> {
  try {
    const { kernel, texts, locate } = await loadKernel(path, flags, setup);
    const result = await withProgress((onProgress) =>
      perform({ id, kernel, request }, gpus, { threads, onProgress }),
    );
    return { result: { ...result, problems: locate(result.problems) }, texts };
  } catch (error) {
    const file = basename(path);
    return { result: resultOfError(id, { file, sources: { [file]: '' }, setup: {}, data: {} }, error) };
  }
}

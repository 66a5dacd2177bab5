// What the commands that take one kernel share.
import { createInterface } from 'node:readline/promises';
import { type Kernel, perform, type Performed, type Problem, type ProblemKind, type RunRequest } from '@core';
import { threads } from '../machine/threads';
import type { RecordFlags } from './command';
import { dawnGpus } from '../machine/gpus';
import type { LoadedKernel } from './kernel-flags';
import { withProgress } from './progress';
import { Recording } from './recording';
import { problemText } from './text';

/** The way on, by the kind of the problem that stopped a run short. */
const HINTS: Partial<Record<ProblemKind, string>> = {
  'too-large': 'To wait for it all the same, add --force.',
  unsupported: 'To run it on the CPU instead, add --on reference.',
};

/** The caller adds the result to the recording, and finishes that. */
export async function performKernel(
  { kernel, subject, locate }: LoadedKernel,
  request: RunRequest,
  flags: RecordFlags,
): Promise<{ result: Performed; recording: Recording }> {
  const gpus = dawnGpus(flags);
  const recording = await Recording.start(
    kernel.file,
    { request, subject, setup: kernel.setup },
    gpus,
    flags,
  );
  const run = (version: Kernel): Promise<Performed> =>
    withProgress((onProgress) =>
      perform({ id: kernel.file, kernel: version, request }, gpus, { threads, onProgress }),
    );
  const guarded = await run(kernel);
  const result = (await mayRunUnguarded(guarded))
    ? await run({ ...kernel, setup: { ...kernel.setup, loopLimit: 'off' } })
    : guarded;
  const problems = locate(result.problems).map((problem) =>
    request.task === 'run' && !kernel.setup.benchmark ? withHint(problem) : problem,
  );
  return { result: { ...result, problems }, recording };
}

function withHint(problem: Problem): Problem {
  const hint = problem.kind && HINTS[problem.kind];
  return hint ? { ...problem, message: `${problem.message} ${hint}` } : problem;
}

async function mayRunUnguarded({ problems }: Performed): Promise<boolean> {
  const obstacle = problems.find(({ kind }) => kind === 'unguardable');
  if (!obstacle || !process.stdin.isTTY) return false;
  const terminal = createInterface(process.stdin, process.stderr);
  const answer = await terminal.question(`${problemText(obstacle)}\nRun it without the guard? [y/N] `);
  terminal.close();
  return /^y/i.test(answer);
}

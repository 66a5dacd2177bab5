import type { CaseProgress } from '@core';

/** Shows on a terminal how far `work` has come, and leaves no trace of that. */
export async function withProgress<Result>(
  work: (onProgress?: (progress: CaseProgress) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  if (!stderr.isTTY) return work();
  try {
    return await work(({ done, total }) =>
      stderr.write(`${Math.floor((100 * done) / total)}%`.padStart(4) + '\r'),
    );
  } finally {
    stderr.clearLine(0);
  }
}

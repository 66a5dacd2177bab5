// How large a run may be for the reference to follow the GPU unasked. Past that, a `too-large` is thrown.
import type { RunOptions } from '../backend/backend';
import type { Plan } from '../kernel/plan';
import { refuse } from '../problem';
import { volume } from '../schema';
import { formatBytes, formatCount } from '../wording';
import { Forecast } from './forecast';
import type { Watching } from './trial';

const COMPARISON_LIMITS = { invocations: 2 ** 24, writableBytes: 2 ** 27, seconds: 20 } as const;

function tooLarge(why: string): never {
  return refuse(`The dispatch is too large: ${why}.`, { kind: 'too-large' });
}

export function requireModestSize({ passes, buffers, rounds }: Plan): void {
  const invocations = passes.reduce(
    (sum, { repeat, dispatch, workgroupSize }) =>
      sum + rounds * repeat * volume(dispatch) * volume(workgroupSize),
    0,
  );
  if (invocations > COMPARISON_LIMITS.invocations)
    tooLarge(
      `it has ${formatCount(invocations)} invocations, past the limit of ${formatCount(COMPARISON_LIMITS.invocations)}`,
    );
  const bytes = buffers.reduce((sum, { writable, layout }) => sum + (writable ? layout.size : 0), 0);
  if (bytes > COMPARISON_LIMITS.writableBytes)
    tooLarge(
      `it can write ${formatBytes(bytes)}, past the limit of ${formatBytes(COMPARISON_LIMITS.writableBytes)}`,
    );
}

/** Unless forced, gives up on each run as soon as its pace shows that it would take too long. */
export function pacedWatching(
  id: string,
  plan: Plan,
  { force, signal, threads, onProgress }: RunOptions & { force?: boolean },
): Watching {
  const forecast = new Forecast(plan);
  return {
    signal,
    threads,
    onProgress(done, total, seconds): void {
      onProgress?.({ id, done, total });
      const inAll = forecast.secondsInAll(done, seconds);
      if (!force && inAll > COMPARISON_LIMITS.seconds)
        tooLarge(`at its pace so far, the reference would take ${formatCount(Math.round(inAll))} s or more`);
    },
  };
}

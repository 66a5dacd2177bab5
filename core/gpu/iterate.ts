import type { Timing } from '../oracles/timing/record';
import type { Memory, Session } from './session';
import { timingOf } from './statistics';
import { checkpointOf, type Watch } from './watch';

/** Long enough to hide the round trip, and far below what a watchdog takes for a hang. */
const BATCH_MILLISECONDS = 20;
const MOST_PASSES_A_BATCH = 512;

export interface Pace {
  rounds: number;
  seconds: number;
  /** Of the last round of each batch. Absent without timestamps. */
  timing: Timing | undefined;
}

/** Runs a plan's rounds in batches, with the next in the queue before the last has ended. */
export async function iterate(
  session: Session,
  watched: string[],
  watch: Watch<{ pace: Pace; memory: Memory }>,
): Promise<Pace> {
  const { gpu, job, timer } = session;
  const largestBatch = Math.ceil(MOST_PASSES_A_BATCH / job.stages.length);
  let previous = session.finished();
  await gpu.wait(previous);
  const start = performance.now();
  let [rounds, batch] = [0, 1];

  const pace = (): Pace => ({
    rounds,
    seconds: (performance.now() - start) / 1000,
    timing: timer && timingOf(timer.labels, timer.frames, { warmup: 0, firstReportAfter: 0 }),
  });
  const checkpoint = checkpointOf(watch, async () => ({ memory: await session.read(watched), pace: pace() }));

  while (rounds < job.plan.rounds) {
    const began = performance.now();
    batch = Math.min(batch, job.plan.rounds - rounds);
    await session.submit(batch);
    rounds += batch;
    const current = session.finished();
    await gpu.wait(previous);
    previous = current;
    const isShort = performance.now() - began < BATCH_MILLISECONDS;
    batch = isShort ? Math.min(2 * batch, largestBatch) : Math.ceil(batch / 2);
    await checkpoint();
  }
  await gpu.wait(Promise.all([previous, timer?.drain()]));
  return pace();
}

import { type Benchmark, DEFAULT_BENCHMARK } from '../kernel/setup';
import type { Timing } from '../oracles/timing/record';
import { timeByClock } from './execute';
import type { Session } from './session';
import { timingOf } from './statistics';
import type { TimedFrame } from './timer';
import { checkpointOf, type Watch } from './watch';

export interface BenchmarkProgress {
  done: number;
  total: number;
  timing: Timing;
}

/** Runs the whole plan once a frame. While the GPU works on one frame, the next is already in its queue. */
export async function benchmark(
  session: Session,
  settings: Benchmark,
  watch: Watch<BenchmarkProgress>,
): Promise<Timing> {
  const { gpu, job } = session;
  const { warmup = DEFAULT_BENCHMARK.warmup, repeats = DEFAULT_BENCHMARK.repeats, restore = true } = settings;
  const total = warmup + repeats;
  const timer = settings.clock === 'wall' ? undefined : session.timer;
  const frames = timer?.frames ?? [];
  let firstReportAfter = 0;

  const labels = job.stages.map(({ pass }) => pass.label);
  const timing = (): Timing => timingOf(labels, frames, { ...settings, warmup, firstReportAfter });
  const checkpoint = checkpointOf(watch, () => ({ done: frames.length, total, timing: timing() }));

  let previous = session.finished();
  while ((timer?.timedFrames ?? frames.length) < total) {
    if (frames.length === 0) firstReportAfter++;
    if (restore) await session.restore();
    if (timer) await session.submit(job.plan.rounds);
    else frames.push(await frameByClock(session));
    const current = session.finished();
    await gpu.wait(previous);
    previous = current;
    await checkpoint();
  }
  if (timer) await gpu.wait(timer.drain());
  return timing();
}

async function frameByClock(session: Session): Promise<TimedFrame> {
  const { plan, stages } = session.job;
  if (plan.rounds > 1) await session.submit(plan.rounds - 1);
  const nanoseconds: number[] = [];
  for (const slot of stages.keys())
    nanoseconds.push(await timeByClock(session.gpu, () => session.submitPass(slot)));
  return { nanoseconds, clock: 'wall' };
}

import { type Benchmark, DEFAULT_BENCHMARK } from '../kernel/setup';
import type { Timing } from '../oracles/timing/record';
import { inBatches } from './batches';
import type { Gpu } from './device';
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

  const { spinUp = usualSpinUpOf(gpu) } = settings;
  if (spinUp > 0) await keepBusy(session, spinUp, restore, checkpoint);

  let previous = session.finished();
  while ((timer?.timedFrames ?? frames.length) < total) {
    if (frames.length === 0) firstReportAfter++;
    if (restore) await session.send((encoder) => session.encodeRestore(encoder));
    if (timer) await session.submit(job.plan.rounds);
    else frames.push(await frameByClock(session));
    const current = session.finished();
    await gpu.wait(previous);
    previous = current;
    await checkpoint();
  }
  if (timer) await gpu.wait(timer.drain());
  lastBusy.set(gpu, performance.now());
  return timing();
}

/** When each GPU last finished a benchmark. */
const lastBusy = new WeakMap<Gpu, number>();

/** Clocks fall slowly, so one benchmark that follows another needs less. */
function usualSpinUpOf(gpu: Gpu): number {
  const idle = performance.now() - (lastBusy.get(gpu) ?? -Infinity);
  return gpu.adapter.software ? 0 : Math.min(idle / 4, DEFAULT_BENCHMARK.spinUp);
}

/** An idle GPU lowers its clocks, and a few short frames do not raise them again. */
function keepBusy(
  session: Session,
  milliseconds: number,
  restore: boolean,
  checkpoint: () => Promise<void>,
): Promise<void> {
  let end: number | undefined;
  return inBatches(session, async (frames) => {
    await checkpoint();
    await session.send((encoder) => {
      for (let frame = 0; frame < frames; frame++) {
        if (restore) session.encodeRestore(encoder);
        session.encodeRounds(encoder, session.job.plan.rounds);
      }
    });
    // The first batch waits for the uploads.
    if (end === undefined) await session.gpu.wait(session.finished());
    end ??= performance.now() + milliseconds;
    return performance.now() < end;
  });
}

async function frameByClock(session: Session): Promise<TimedFrame> {
  const { plan } = session.job;
  if (plan.rounds > 1) await session.send((encoder) => session.encodeRounds(encoder, plan.rounds - 1));
  const nanoseconds: number[] = [];
  for (const stint of session.startRound())
    nanoseconds.push(
      await timeByClock(session.gpu, () => session.send((encoder) => session.encodeStint(encoder, stint))),
    );
  return { nanoseconds, clock: 'wall' };
}

// Times each dispatch of a capture, in a replay of its own shaders that has no copies or instrumentation in it.
import type { Gpu } from '../../gpu/device';
import { timeByClock } from '../../gpu/execute';
import type { Stage } from '../../gpu/session';
import { sampleOf } from '../../gpu/timer';
import type { Cost } from '../../record/cost';
import { isGap } from '../../record/coverage';
import type { Launch } from './launcher';
import { Player, type PlayerOptions } from './player';
import type { Taken } from './queue';
import type { ReplaySource } from './source';

/** WebGPU allows no more in one set. */
const QUERIES = 4096;
const STAMP_BYTES = 8;

export async function measureCost(
  gpu: Gpu,
  source: ReplaySource,
  { loopLimit, signal }: Pick<PlayerOptions, 'loopLimit' | 'signal'> = {},
): Promise<Cost> {
  const { events } = source.log;
  // A guarded replay goes first, to show that the bare one will end.
  if (loopLimit !== 'off')
    await withPlayer(new Player(gpu, source, { loopLimit, signal, freesEarly: true }), (player) =>
      player.advanceTo(events.length),
    );

  const dispatches = events.findLast((event) => event.kind === 'dispatch')?.number ?? 0;
  const nanoseconds = Array<number | null>(dispatches).fill(null);
  const player = new Player(gpu, source, { loopLimit: 'off', signal, freesEarly: true });
  const stamps = gpu.adapter.features.includes('timestamp-query') ? new Timestamps(gpu, player) : undefined;
  const warm = new Set<Stage>();
  const { launcher, queue } = player;

  async function time(launch: Launch): Promise<void> {
    // On stale inputs, a dispatch may do any amount of work.
    if (launch.isBlind) return launcher.run(launch);
    // A driver may finish compiling at a pipeline's first dispatch.
    if (!warm.has(launch.stage)) await launcher.onCopies(launch, (copy) => launcher.run(copy));
    warm.add(launch.stage);
    if (stamps) return stamps.run(launch);
    queue.submit();
    nanoseconds[launch.event.number - 1] = await timeByClock(gpu, () => {
      launcher.run(launch);
      return Promise.resolve(queue.submit());
    });
  }

  await withPlayer(player, async () => {
    await player.advanceTo(events.length, time);
    stamps?.resolve();
  }).finally(() => stamps?.destroy());
  const sample = stamps && sampleOf(stamps.read());
  stamps?.numbers.forEach((number, slot) => (nanoseconds[number - 1] = sample?.nanoseconds[slot] ?? null));
  return {
    adapter: gpu.adapter.name,
    isSoftware: gpu.adapter.software,
    clock: sample?.clock ?? 'wall',
    nanoseconds,
    notes: player.caveats.filter(isGap).map(({ message }) => message),
  };
}

async function withPlayer(player: Player, use: (player: Player) => Promise<void>): Promise<void> {
  try {
    await player.prepare();
    await use(player);
    await player.launcher.flush();
  } finally {
    player.close();
  }
}

/** Gives each dispatch a pass with two timestamps. */
class Timestamps {
  /** The number of the dispatch that each pair of stamps is of. */
  readonly numbers: number[] = [];
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private readonly batches: Taken[] = [];
  private used = 0;

  constructor(
    { device }: Gpu,
    private readonly player: Player,
  ) {
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.querySet = device.createQuerySet({ type: 'timestamp', count: QUERIES });
    this.resolved = device.createBuffer({ size: QUERIES * STAMP_BYTES, usage });
  }

  run(launch: Launch): void {
    const { querySet, used } = this;
    this.player.launcher.run(launch, {
      querySet,
      beginningOfPassWriteIndex: used,
      endOfPassWriteIndex: used + 1,
    });
    this.numbers.push(launch.event.number);
    this.used += 2;
    if (this.used === QUERIES) this.resolve();
  }

  resolve(): void {
    const { queue, memory } = this.player;
    if (this.used === 0) return;
    queue.encoder.resolveQuerySet(this.querySet, 0, this.used, this.resolved, 0);
    const range = { buffer: this.resolved, offset: 0, size: this.used * STAMP_BYTES };
    this.batches.push(queue.take(memory.regionOf(range)));
    this.used = 0;
  }

  /** Call it once the queue has been flushed. */
  read(): BigUint64Array {
    return BigUint64Array.from(this.batches.flatMap(({ bytes }) => [...new BigUint64Array(bytes.buffer)]));
  }

  destroy(): void {
    this.querySet.destroy();
    this.resolved.destroy();
  }
}

// Checks a replay's dispatches as a recorder checks a program's: it screens them on the GPU, and copies those to keep.
import { sumOf } from '../../collections';
import type { Gpu } from '../../gpu/device';
import { type Bound, Sanitizer } from '../../gpu/sanitizer';
import { CLEAN, type Screening } from '../../instrument/sanitizer/screening';
import { DEFAULT_LOOP_LIMIT } from '../../kernel/setup';
import { messageOf, ProblemError } from '../../problem';
import { type Bytes, type Triple, volume } from '../../schema';
import type { EntryOf } from '../format';
import { KernelNames } from '../kernel-names';
import type { Region } from '../recorder/regions';
import { type CaptureFilter, isSmall, Selection } from '../selection';
import { immediatesOf, type Launch } from './launcher';
import type { Player } from './player';
import type { Taken } from './queue';

type Result = 'snapshots' | 'screened' | 'lost';
type Unplaced<Entry> = Entry extends unknown ? Omit<Entry, 'submit' | 'command'> : never;

/** Gives what came of a dispatch, once the player has been flushed. `keep` takes contents, and gives their hash. */
export type Testimony = (keep: (bytes: Bytes) => Promise<string>) => Promise<Unplaced<EntryOf<Result>>>;

export class Witness {
  readonly selection = new Selection();
  private readonly kernels = new KernelNames();
  private readonly sanitizer: Sanitizer;

  constructor(
    private readonly gpu: Gpu,
    private readonly player: Player,
    private readonly filter: CaptureFilter,
    private readonly loopLimit: number = DEFAULT_LOOP_LIMIT,
  ) {
    this.sanitizer = new Sanitizer(gpu);
  }

  /** Runs the dispatch. One that the capture kept is kept again, so that the two can be compared. */
  async run(launch: Launch): Promise<Testimony> {
    const { selection, filter } = this;
    const { launcher } = this.player;
    const { pipeline, labels, isKept: wasKept } = launch.event;
    const { code, entry } = this.player.shaderOf(pipeline);
    const { family } = this.kernels.count(code, entry, labels.at(0));
    const workgroups = await launcher.countsOf(launch);
    const sizes = this.regionsOf(launch).map((region) => region?.shape.size ?? 0);
    const bytes = sumOf(launch.slots, ({ resource }, slot) => sizes[slot] * (resource.writable ? 2 : 1));
    const isDropped = this.isDropped(workgroups);

    const isQuick =
      this.gpu.adapter.software ||
      isSmall(
        volume(workgroups),
        sumOf(sizes, (size) => size),
      );
    if ((isDropped || (isQuick && !filter.screensAll)) && selection.keep(family, bytes, filter))
      return this.keep(launch, workgroups);
    const { screening, refusal } = isDropped ? {} : await this.screen(launch, workgroups);
    if (selection.keepScreened(family, screening, bytes, filter, wasKept))
      return this.keep(launch, workgroups, screening);
    launcher.run(launch);
    return () =>
      Promise.resolve(
        screening
          ? { kind: 'screened', screening: { ...screening, flagged: [] } }
          : { kind: 'lost', cause: 'budget', refusal },
      );
  }

  close(): void {
    this.sanitizer.release();
  }

  /** Runs the dispatch between two copies of its bindings. */
  keep(launch: Launch, workgroups: Triple, screening?: Screening): Testimony {
    const { launcher, queue } = this.player;
    const regions = this.regionsOf(launch);
    const take = (region: Region | undefined): Taken | undefined =>
      region && typeof region.copyTo !== 'string' ? queue.take(region) : undefined;
    const before = regions.map(take);
    launcher.run(launch);
    const after = regions.map((region, slot) =>
      launch.slots[slot].resource.writable ? take(region) : undefined,
    );
    return async (keep) => {
      const bindings = launch.slots.map(async ({ resource: { group, binding } }, slot) => ({
        group,
        binding,
        texture: regions[slot]?.texture,
        unrecorded: typeof regions[slot]?.copyTo === 'string' ? regions[slot].copyTo : undefined,
        before: before[slot] && (await keep(before[slot].bytes)),
        after: after[slot] && (await keep(after[slot].bytes)),
      }));
      return {
        kind: 'snapshots',
        workgroups,
        isDropped: this.isDropped(workgroups),
        screening,
        bindings: await Promise.all(bindings),
      };
    };
  }

  private isDropped(workgroups: Triple): boolean {
    return Math.max(...workgroups) > this.gpu.device.limits.maxComputeWorkgroupsPerDimension;
  }

  private regionsOf({ slots }: Launch): (Region | undefined)[] {
    return slots.map(({ bound }) => ('sampler' in bound ? undefined : this.player.memory.regionOf(bound)));
  }

  private async screen(
    launch: Launch,
    workgroups: Triple,
  ): Promise<{ screening?: Screening; refusal?: string }> {
    if (workgroups.includes(0)) return { screening: CLEAN };
    const { launcher, memory, queue } = this.player;
    const { program, entry } = launch.stage.pass;
    try {
      const { suspects, ...flagged } = await launcher.onCopies(launch, ({ slots }) => {
        const bindings = slots.map(({ resource, bound }): [string, Bound] => {
          const own = queue.attempt(() => launcher.resourceOf(bound));
          const size = 'texture' in bound && (memory.regionOf(bound).texture?.size ?? ([1, 1, 1] as Triple));
          return [resource.name, size ? { view: own as GPUTextureView, size } : (own as Bound)];
        });
        queue.submit();
        const { loopLimit } = this;
        const immediates = immediatesOf(launch);
        return this.sanitizer.screen({
          program,
          entry,
          workgroups,
          bindings: new Map(bindings),
          immediates,
          loopLimit,
        });
      });
      return {
        screening: { ...flagged, suspects: suspects.map((suspect) => ({ ...suspect, file: undefined })) },
      };
    } catch (error) {
      if (this.gpu.isLost || !(error instanceof ProblemError)) throw error;
      return { refusal: messageOf(error) };
    }
  }
}

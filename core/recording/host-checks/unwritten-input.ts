// Finds reads of memory that nothing ever wrote. WebGPU zeroes it, so each case is a judgement of whether zeros are meant.
import type { Range } from '../../analysis/accesses';
import type { Draft } from '../../analysis/checks/findings';
import { wordsOf } from '../../data/scalars';
import { volume } from '../../schema';
import { hasAtomics, isArray } from '../../wgsl/layout';
import { shifted, touches } from './interval-map';
import { capitalized, describeBytes, type Names } from './names';
import type { Provenance, Writer } from './provenance';
import { cellAt, type Step, type Use } from './uses';

interface Hole extends Range {
  /** The copy that brought unwritten memory here, if one did. */
  copied?: Writer;
}

interface Cause {
  isMistake: boolean;
  /** A sentence, and the call that it names. */
  reason: string;
  position: number;
  repair: string;
}

const IF_MEANT = 'If zeros are meant, clear it to say so.';

export class UnwrittenInputs {
  constructor(
    private readonly names: Names,
    private readonly provenance: Provenance,
  ) {}

  check(step: Step): Draft[] {
    if (step.event.kind !== 'dispatch') return [];
    return step.uses.flatMap((use) => this.checkUse(step, use) ?? []);
  }

  private checkUse(step: Step, use: Use): Draft | undefined {
    const { position } = step;
    const writers = this.provenance.writers.get(use.resource);
    const holes = use.reads.flatMap((read): Hole[] => [
      ...writers.gapsIn(read),
      ...writers
        .within(read)
        .flatMap(({ value, ...range }) =>
          value.unwrittenIn === undefined ? [] : { ...range, copied: value },
        ),
    ]);
    if (holes.length === 0) return undefined;
    // A tail comes last, and may follow holes that are harmless.
    const suspects = [holes[0], holes[holes.length - 1]].map((hole) => ({
      hole,
      ...this.causeOf(step, use, hole),
    }));
    const { hole, isMistake, reason, repair, ...cause } =
      suspects.find((each) => each.isMistake) ?? suspects[0];
    const { names } = this;
    const { variable } = use;
    const role = variable ? '' : ' as its workgroup counts';
    return {
      kind: 'unwritten-input',
      severity: isMistake ? 'warning' : 'info',
      message:
        `${capitalized(names.call(position, cause.position))} reads ${this.describeHole(use, hole)} of ` +
        `${names.resource(use)}${role}, but nothing ever wrote there, so it gets zeros. ${reason}`,
      repair: `${repair} ${IF_MEANT}`,
      place: variable?.declaration,
      cell: cellAt(use, hole.start),
      ...names.blame(use.resource, cause.position, position),
    };
  }

  private causeOf(step: Step, use: Use, hole: Hole): Cause {
    const { position: reader, event } = step;
    const { names } = this;
    const { resource, variable } = use;
    const isAtomic = variable !== undefined && hasAtomics(variable.layout);
    const isAccumulator = isAtomic || (touches(use.mayWrite, hole) && !addsNothing(step, use));
    const writers = this.provenance.writers.get(resource);
    const neighbor = hole.copied ?? writers.beside(hole.start)?.value;
    const { position, copy, upload, tail, unwrittenIn } = neighbor ?? { position: reader };
    // One kernel may add batches of different lengths into the same sums.
    const writer = names.log.events[position];
    const isRerun = 'pipeline' in writer && 'pipeline' in event && writer.pipeline === event.pipeline;

    if (tail !== undefined && hole.start >= tail && touches([use.extent], { start: tail - 1, end: tail }))
      return {
        isMistake: !isAccumulator || !(isAtomic || isRerun),
        position,
        reason: `${capitalized(names.second(position, reader))} stops short of it, where its invocations end.`,
        repair: 'Round the count of workgroups up along each axis, and test the index in the kernel.',
      };
    if (hole.copied && unwrittenIn !== undefined)
      return {
        isMistake: !isAccumulator && this.takesUploads(unwrittenIn),
        position,
        reason: `${capitalized(names.call(position))} brought it from a part of ${names.resource({ resource: unwrittenIn })} that was never written.`,
        repair: `Fill the copy's source first, and check its offset and size.`,
      };
    if (!neighbor) {
      const created = this.names.createdAt.get(resource) ?? reader;
      return {
        isMistake: !isAccumulator && this.takesUploads(resource),
        position: created,
        reason: `Nothing has written any of it since ${names.call(created)}.`,
        repair: `Upload its data, or run the dispatch that fills it, before this one.`,
      };
    }

    const isElsewhere = writers.within(this.surroundingsOf(use, hole), 1).length === 0;
    const isPartial = !variable?.texture && (upload !== undefined || copy !== undefined);
    // An array of data that is changed in place is no accumulator if the host filled a part of it.
    const isData = variable !== undefined && isArray(variable.layout) && !isAtomic;
    const nearest = copy ?? position;
    const written = variable?.texture ? 'other texels' : describeBytes(writers.beside(hole.start)!);
    return {
      isMistake: isAccumulator ? isPartial && isData && !isElsewhere : isPartial || isElsewhere,
      position: isElsewhere ? reader : nearest,
      reason: `The nearest data is ${written}, from ${names.second(nearest, reader)}.`,
      repair: isElsewhere
        ? `Bind the ${variable?.texture ? 'layer or mip level' : 'offset'} that was written, or write this one too.`
        : `Write all that the kernel reads. Offsets and sizes count bytes, except those into a typed array.`,
    };
  }

  private takesUploads(resource: number): boolean {
    return this.names.log.resources[resource].usage.some(
      (flag) => flag === 'COPY_DST' || flag === 'MAP_WRITE',
    );
  }

  /** Gives the binding of a buffer, or the layer of a texture that the hole starts in. */
  private surroundingsOf({ extent, variable }: Use, hole: Range): Range {
    const texture = variable?.texture;
    if (!texture || texture.dimension === '3d') return extent;
    const area = volume(texture.size) / texture.size[2];
    return shifted({ start: 0, end: area }, hole.start - ((hole.start - extent.start) % area));
  }

  private describeHole({ resource, extent, variable }: Use, hole: Range): string {
    if (!variable?.texture) return describeBytes(hole);
    const [width, height] = variable.texture.size;
    const { size: layers, levels } = this.names.log.resources[resource].texture!;
    const texel = hole.start - extent.start;
    const layer = Math.floor((hole.start % volume(layers)) / (width * height));
    const inLayer = layers[2] > 1 ? ` in layer ${layer}` : '';
    const inLevel = levels > 1 ? ` at mip level ${Math.floor(hole.start / volume(layers))}` : '';
    return `texel (${texel % width}, ${Math.floor(texel / width) % height})${inLayer}${inLevel}`;
  }
}

/** A kernel that has no other data to read, and turns zeros into zeros of either sign, accumulates nothing. */
function addsNothing({ uses }: Step, use: Use): boolean {
  const { after } = use.variable ?? {};
  const hasOtherData = uses.some(
    (other) => other !== use && other.mayRead.length > 0 && other.variable?.space !== 'uniform',
  );
  return after !== undefined && !hasOtherData && wordsOf(after).every((word) => word << 1 === 0);
}

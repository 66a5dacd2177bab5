// A dispatch that would take too long is checked on a sample of its workgroups, sized by the reference's pace.
import { Scalars } from '../data/scalars';
import type { Watching } from '../judge/trial';
import { Mark } from '../oracles/comparison';
import type { BufferRecord } from '../record/record';
import type { Sample } from '../reference/sample';
import type { Bytes } from '../schema';

/** Each is of one run of the reference, and a dispatch takes two or three. */
const SECONDS = { toFindPace: 1, most: 4, ofSample: 0.5, ofFewest: 20 };
const FEWEST_WORKGROUPS = 2;
const SEED = 1;

/** Ends a run that is too slow. Without a `sample`, no smaller one would help. */
export class TooSlow extends Error {
  constructor(readonly sample: Sample | undefined) {
    super('The reference is too slow for this dispatch.');
  }
}

export function watchingPace(signal: AbortSignal | undefined): Watching {
  return {
    signal,
    onProgress(done, total, seconds): void {
      if (total <= FEWEST_WORKGROUPS) {
        if (seconds > SECONDS.ofFewest) throw new TooSlow(undefined);
        return;
      }
      const pace = (done + 1) / seconds;
      if (seconds < SECONDS.toFindPace || total / pace <= SECONDS.most) return;
      throw new TooSlow({
        workgroups: Math.max(Math.floor(pace * SECONDS.ofSample), FEWEST_WORKGROUPS),
        seed: SEED,
      });
    },
  };
}

/** One of the GPU's buffers, and the part of it that a sample answers for: what it changed on the reference. */
export class SampledBuffer {
  private readonly isChanged: Uint8Array;

  constructor(
    private readonly whole: BufferRecord & { after: Bytes },
    private readonly sampled: Bytes,
    /** Where atomics join the work of all workgroups, a sample answers for nothing. */
    private readonly isComparable: boolean,
  ) {
    const [was, is] = [whole.before, sampled].map((bytes) => new Scalars(whole.layout, bytes));
    this.isChanged = new Uint8Array(is.length);
    for (let scalar = 0; isComparable && scalar < is.length; scalar++)
      if (was.bitsAt(scalar) !== is.bitsAt(scalar)) this.isChanged[scalar] = 1;
  }

  get compared(): number {
    return this.isChanged.reduce((sum, each) => sum + each, 0);
  }

  /** As if the GPU had run the sample alone. */
  narrowed(): BufferRecord {
    return { ...this.whole, after: this.overlaid(this.sampled, this.whole.after) };
  }

  /** The GPU's whole buffer again, with the judgement on the sample's part of it. */
  widened({ expected, marks }: BufferRecord): BufferRecord {
    if (!expected || !marks || !this.isComparable) return this.whole;
    return {
      ...this.whole,
      expected: this.overlaid(this.whole.after, expected),
      marks: marks.map((mark, scalar) => (this.isChanged[scalar] ? mark : Mark.unchecked)),
    };
  }

  private overlaid(ground: Bytes, over: Bytes): Bytes {
    const [target, source] = [ground.slice(), over].map((bytes) => new Scalars(this.whole.layout, bytes));
    for (let scalar = 0; scalar < target.length; scalar++)
      if (this.isChanged[scalar]) target.set(scalar, source.get(scalar));
    return target.bytes;
  }
}

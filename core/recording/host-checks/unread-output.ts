// Finds a dispatch whose output in a buffer is all overwritten before anything reads it.
import type { Range } from '../../analysis/accesses';
import type { Draft } from '../../analysis/checks/findings';
import { sumOf } from '../../collections';
import { sameBytes, wordsOf } from '../../data/scalars';
import { isSilenced } from '../../judge/silence';
import { LazyMap } from '../../lazy-map';
import type { ProgramEvent } from '../../record/events';
import type { Bytes } from '../../schema';
import { IntervalMap, sizeOf } from './interval-map';
import { capitalized, type Names } from './names';
import type { Step, Use } from './uses';

/** The labels of a ping-pong pair often differ only in such an ending. */
const PAIR_ENDING = /([ab\d]\W?|ping|pong)$/i;

interface Input {
  resource: number;
  bytes: Bytes;
  /** It has the output's type and size, and so could be the other half of a ping-pong pair. */
  isTwin: boolean;
}

/** What one dispatch wrote to one buffer. */
interface Output {
  position: number;
  pipeline: number;
  submit: number;
  resource: number;
  name: string;
  bytes: Bytes;
  size: number;
  /** So many of its bytes have not been overwritten. */
  remaining: number;
  isRead: boolean;
  /** What the dispatch read, other than uniforms. */
  inputs: Input[];
  /** This counts those of the dispatch's outputs that have not been lost. They share it. */
  dispatch: { outputs: number };
}

class BufferState {
  readonly unread = new IntervalMap<Output>();
  /** The pipelines whose output in this buffer has been read at some time. */
  readonly readPipelines = new Set<number>();
  /** An output that the host overwrote. It may be resetting the buffer to repeat the dispatch, so what follows decides. */
  reset?: { output: Output; by: number };
  /** A dispatch that read this buffer was repeated, as in a timing loop or a later frame. */
  repeated?: { output: Output; by: number };
}

export class UnreadOutputs {
  private readonly buffers = new LazyMap<number, BufferState>(() => new BufferState());
  private submit = 0;

  constructor(private readonly names: Names) {}

  check(step: Step): Draft[] {
    const { position, event } = step;
    if (event.kind === 'submit') this.submit = position;
    if (event.kind === 'destroy') this.buffers.delete(event.resource);
    const uses = step.uses.filter(({ resource }) => !this.names.log.resources[resource].texture);
    const dispatch = { outputs: step.uses.filter(({ mayWrite }) => mayWrite.length > 0).length };
    return [
      ...uses.flatMap((use) => this.read(step, use)),
      ...uses.flatMap((use) => this.write(step, use, dispatch)),
    ];
  }

  private read({ event }: Step, use: Use): Draft[] {
    const state = this.buffers.get(use.resource);
    for (const range of use.mayRead) {
      for (const { value: output } of state.unread.within(range)) {
        output.isRead = true;
        state.readPipelines.add(output.pipeline);
      }
      state.unread.set(range);
    }

    return [this.afterReset(event, use), this.afterRepeat(event, use)].flatMap((draft) => draft ?? []);
  }

  /** A reset lost the output if something then reads the reset values, or if the kernel then gives another result. */
  private afterReset(event: ProgramEvent, use: Use): Draft | undefined {
    const state = this.buffers.get(use.resource);
    const { reset } = state;
    const { reads, mayRead, writes, mayWrite, variable } = use;
    if (!reset || mayRead.length + (variable ? mayWrite.length : 0) === 0) return undefined;
    state.reset = undefined;
    const { output, by } = reset;
    const isRerun = event.kind === 'dispatch' && event.pipeline === output.pipeline && writes.length > 0;
    const isLost = isRerun
      ? variable?.after &&
        !sameBytes(variable.after, output.bytes) &&
        !state.readPipelines.has(output.pipeline)
      : reads.length > 0 && mayWrite.length === 0;
    return isLost ? this.describe(output, by) : undefined;
  }

  /** A timing loop or a renderer has no reason to fetch its input in place of its output. */
  private afterRepeat(event: ProgramEvent, { resource, reads }: Use): Draft | undefined {
    const state = this.buffers.get(resource);
    const { repeated } = state;
    if (!repeated || event.kind !== 'copy' || reads.length === 0) return undefined;
    state.repeated = undefined;
    const { output, by } = repeated;
    const isIgnored = this.buffers.get(output.resource).readPipelines.size === 0;
    return isIgnored ? this.describe(output, by, resource) : undefined;
  }

  private write(step: Step, use: Use, dispatch: Output['dispatch']): Draft[] {
    const { unread } = this.buffers.get(use.resource);
    const lost: Output[] = [];
    for (const range of use.writes)
      for (const { value: output, ...part } of unread.within(range)) {
        output.remaining -= sizeOf(part);
        if (output.remaining === 0 && !output.isRead) lost.push(output);
      }
    if (use.mayWrite.length === 0) return [];
    this.buffers.get(use.resource).repeated = undefined;
    const output = this.outputOf(step, use, dispatch);
    for (const range of use.mayWrite) unread.set(range, output);
    return lost.flatMap((each) => this.judge(each, step, use) ?? []);
  }

  /** It is undefined where losing the output would be no mistake, or where it is not known just what was written. */
  private outputOf(
    { position, event, uses, evidence }: Step,
    use: Use,
    dispatch: Output['dispatch'],
  ): Output | undefined {
    const { resource, variable, writes, mayWrite } = use;
    if (event.kind !== 'dispatch' || !evidence || !variable?.after || writes.length !== mayWrite.length)
      return undefined;
    const inputs = uses.filter((each) => each.reads.length > 0 && each.variable?.space !== 'uniform');
    const isScratch = use.readsOwnWrites && dispatch.outputs > 1;
    if (inputs.length === 0 || isScratch || isFill(use, variable.after, inputs)) return undefined;
    if (isSilenced({ kind: 'unread-output', place: variable.declaration }, evidence.kernel.sources))
      return undefined;
    const size = sizeOfAll(use.writes);
    return {
      position,
      pipeline: event.pipeline,
      submit: this.submit,
      resource,
      name: this.names.resource(use),
      bytes: variable.after,
      size,
      remaining: size,
      isRead: false,
      inputs: inputs.flatMap((input) => {
        if (!input.variable) return [];
        const isTwin =
          input.resource !== resource &&
          input.variable.layout.name === variable.layout.name &&
          sizeOf(input.extent) === sizeOf(use.extent);
        return { resource: input.resource, bytes: input.variable.before, isTwin };
      }),
      dispatch,
    };
  }

  private judge(output: Output, { position, event, uses }: Step, use: Use): Draft | undefined {
    const state = this.buffers.get(output.resource);
    const isWholeLoss = --output.dispatch.outputs === 0;
    // A pool hands a buffer from one kernel to another, and takes back results that nobody wanted.
    const isRecycled = state.readPipelines.size > Number(state.readPipelines.has(output.pipeline));
    if (event.kind !== 'dispatch') {
      const isPooled = isRecycled || (event.kind === 'upload' && sizeOfAll(use.writes) > output.size);
      if (isWholeLoss && !isPooled) state.reset ??= { output, by: position };
      return undefined;
    }

    const isRerun = event.pipeline === output.pipeline;
    const unchanged = output.inputs.filter(({ resource, bytes }) =>
      uses.some(
        (each) =>
          isRerun && each.resource === resource && each.variable && sameBytes(each.variable.before, bytes),
      ),
    );
    const stale = unchanged.flatMap(({ resource, isTwin }) => (isTwin ? resource : []));
    const isSame = use.variable?.after !== undefined && sameBytes(use.variable.after, output.bytes);
    // A program may look at only some of its frames.
    const isFrame = !isSame && isRerun && output.submit !== this.submit;
    if (isFrame && state.readPipelines.has(output.pipeline)) return undefined;
    if (isSame || (isFrame && unchanged.length === output.inputs.length)) {
      const partner = this.partnerOf(output.resource, stale, isSame ? uses : []);
      if (partner !== undefined) return this.describe(output, position, partner);
      for (const resource of stale) this.buffers.get(resource).repeated = { output, by: position };
      return undefined;
    }
    if (stale.length > 0) return this.describe(output, position, stale[0]);
    const isPooled = !isRerun && (isRecycled || sizeOfAll(use.writes) !== output.size);
    return isWholeLoss && !isPooled ? this.describe(output, position) : undefined;
  }

  /**
   * Finds the input that was made to trade places with an output. Their labels may say so. Or, for a dispatch that was
   * repeated exactly and whose `uses` are given, the input has all the output's usage, and no other input is like that.
   */
  private partnerOf(output: number, twins: number[], uses: Use[]): number | undefined {
    const { resources } = this.names.log;
    const { label, usage } = resources[output];
    const named = twins.find((twin) => {
      const other = resources[twin].label;
      return other !== label && other.replace(PAIR_ENDING, '#') === label.replace(PAIR_ENDING, '#');
    });
    const alike = twins.filter((twin) => usage.every((flag) => resources[twin].usage.includes(flag)));
    const outputs = uses.filter(({ mayWrite }) => mayWrite.length > 0);
    return named ?? (alike.length <= outputs.length ? alike.at(0) : undefined);
  }

  /** `stale` is an input that both dispatches read unchanged. */
  private describe({ position, name, resource }: Output, by: number, stale?: number): Draft {
    const { names } = this;
    const input = stale === undefined ? undefined : names.resource({ resource: stale });
    return {
      kind: 'unread-output',
      message:
        `${capitalized(names.call(position, by))} writes ${name}, and ${names.second(by, position)} ` +
        `overwrites all of that before anything reads it.${input ? ` Both read the same data from ${input}.` : ''}`,
      repair: input
        ? 'If the two buffers are a ping-pong pair, swap them after each step, with a bind group for each direction.'
        : 'Read or copy the output before it is overwritten, give each result its own buffer, or leave the first dispatch out.',
      ...names.blame(resource, by, position),
    };
  }
}

function sizeOfAll(ranges: Range[]): number {
  return sumOf(ranges, sizeOf);
}

/**
 * Says whether a dispatch wrote one value throughout, as a kernel that clears does. A lone value has to be zero. One
 * that read as much as it wrote is no fill: it computed equal values from equal inputs.
 */
function isFill(use: Use, after: Bytes, inputs: Use[]): boolean {
  const size = sizeOfAll(use.writes);
  if (size > 4 && inputs.some(({ reads }) => sizeOfAll(reads) >= size)) return false;
  const words = wordsOf(after);
  const runs = use.writes.map(({ start, end }) =>
    words.subarray((start - use.extent.start) >> 2, (end - use.extent.start + 3) >> 2),
  );
  const value = size > 4 ? runs[0][0] : 0;
  return runs.every((run) => run.every((word) => word === value));
}

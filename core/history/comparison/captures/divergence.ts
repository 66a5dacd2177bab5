// Finds the first place where the values of two aligned captures differ, and says how far that can be trusted.
import { sameBytes } from '../../../data/scalars';
import { deviceKeyOf } from '../../../gpu/adapter';
import type { CaseResult } from '../../../record/record';
import { codeLinesOf } from '../../../wgsl/code-lines';
import { plural } from '../../../wording';
import { compareOutputs } from '../values';
import type { AlignedStep, Both } from './alignment';
import type { ComparedCapture, EventLabel, Step } from './steps';
import { firstChangeIn, type ValueChange } from './transfers';

const ORDERED_ATOMICS = /\batomic(Add|Sub|Max|Min|And|Or|Xor|Exchange|CompareExchangeWeak|Store)\b/;

export interface Divergence {
  kind: 'upload' | 'dispatch' | 'read';
  before: EventLabel;
  after: EventLabel;
  /** It is absent if the bytes are no longer stored, or are of two types. */
  value?: ValueChange;
  /** These sentences say what may have caused it, and whether it may have begun earlier. */
  notes: string[];
}

export interface ValueComparison {
  divergence?: Divergence;
  /** So many pairs of uploads, dispatches and read-backs agree, up to the divergence. */
  agreeing: number;
  /** So many pairs up to there could not be compared, as a capture did not keep their values. */
  unknown: number;
}

type Found = Pick<Divergence, 'value' | 'notes'>;

export function compareValues(captures: Both<ComparedCapture>, steps: AlignedStep[]): ValueComparison {
  const unknown: Step[] = [];
  let agreeing = 0;
  let unpaired: AlignedStep | undefined;
  for (const { before, after } of steps) {
    if (!before || !after) {
      if ((before ?? after)?.event?.kind !== 'read') unpaired = { before, after };
      continue;
    }
    const kind = after.event?.kind ?? 'dispatch';
    if (kind !== 'upload' && kind !== 'dispatch' && kind !== 'read') continue;
    const [old, current] = [before, after].map(hashOf);
    if (!old || !current) {
      unknown.push(after);
      continue;
    }
    const compare = kind === 'dispatch' ? compareDispatches : compareTransfers;
    const found = old === current ? undefined : compare(captures, [before, after]);
    if (!found) {
      agreeing++;
      continue;
    }
    const earlier = notesOnEarlier(captures, unknown, kind === 'upload' ? undefined : unpaired);
    const notes = [...found.notes, ...earlier];
    const divergence = { kind, before: before.label, after: after.label, value: found.value, notes };
    return { divergence, agreeing, unknown: unknown.length };
  }
  return { agreeing, unknown: unknown.length };
}

function hashOf({ event, kept }: Step): string | undefined {
  return event && 'contents' in event ? event.contents : kept?.valuesHash;
}

function compareTransfers(captures: Both<ComparedCapture>, steps: Both<Step>): Found | undefined {
  const { event, label, aspects } = steps[1];
  if (event?.kind !== 'upload' && event?.kind !== 'read') return undefined;
  const [old, current] = steps.map((step, side) => captures[side].readContents(hashOf(step)!));
  if (!old || !current) return { notes: ['Their hashes differ, and there was no room to keep their bytes.'] };
  const part = event.kind === 'upload' ? event.to : event.from;
  const value = firstChangeIn([old, current], captures[1], label.event!, part);
  const notes = aspects.range === steps[0].aspects.range ? [] : ['The two cover different ranges.'];
  return value && { value, notes };
}

function compareDispatches(captures: Both<ComparedCapture>, steps: Both<Step>): Found | undefined {
  const [old, current] = steps.map(({ number }, side) => captures[side].readDispatch(number!));
  if (!old?.output || !current?.output)
    return { notes: ['The hashes of their outputs differ, and the outputs are no longer stored.'] };
  const written = new Set(current.output.buffers.flatMap(({ name, after }) => (after ? name : [])));
  const differences = compareOutputs(old.output, current.output).filter(({ buffer }) => written.has(buffer));
  if (differences.length === 0) return undefined;
  const { buffer, first, text } = differences.find((each) => each.first) ?? differences[0];
  return {
    value: first && { variable: buffer, ...first },
    notes: [...(first ? [] : [text]), causeOf(captures, [old, current])],
  };
}

function causeOf(captures: Both<ComparedCapture>, [old, current]: Both<CaseResult>): string {
  const [was, is] = [old, current].map(({ kernel }) => kernel.sources[kernel.file]);
  const inputs = (current.output?.buffers ?? []).filter(({ name, before }) => {
    const earlier = old.output?.buffers.find((buffer) => buffer.name === name)?.before;
    if (!earlier) return false;
    // An input is kept at the size of its type, which an edit may have changed.
    const end = was === is ? undefined : Math.min(earlier.length, before.length);
    return !sameBytes(earlier.subarray(0, end), before.subarray(0, end));
  });
  const [oldSetup, newSetup] = [old, current].map(({ kernel }) => JSON.stringify(kernel.setup));
  const edit = was !== is ? 'Its shader was edited' : oldSetup !== newSetup && 'It was set up differently';
  if (inputs.length > 0)
    return `${inputs.map(({ name }) => name).join(', ')} differed before it ran, so the cause lies earlier.${edit ? ` ${edit} too.` : ''}`;
  if (edit) return `${edit}, and its inputs are the same.`;

  const [one, other] = captures.map(({ run }) => run.adapter.name);
  const reasons = [
    current.problems.some(({ kind }) => kind === 'data-race') && 'it has a data race',
    usesAtomics(is) && 'it uses atomics, whose order may rightly vary from run to run',
    deviceKeyOf(one) !== deviceKeyOf(other) &&
      'it ran on two adapters, which may rightly round floats differently',
  ].filter(Boolean);
  return `Its shader and inputs are the same${reasons.length > 0 ? `, but ${reasons.join(', and ')}` : ''}.`;
}

/** `unpaired` is the latest step that only one of the captures has. */
function notesOnEarlier(
  [, { log }]: Both<ComparedCapture>,
  unknown: Step[],
  unpaired: AlignedStep | undefined,
): string[] {
  const varying = unknown.find(
    ({ event }) =>
      event?.kind === 'dispatch' && usesAtomics(log.modules[log.pipelines[event.pipeline].module].code),
  );
  const alone = unpaired?.before ?? unpaired?.after;
  return [
    unknown.length > 0 &&
      `It may have begun earlier: the values of ${plural(unknown.length, 'event')} before it were not kept in both captures, from ${unknown[0].label.name} on.`,
    varying && `Of those, ${varying.label.name} uses atomics, whose order may rightly vary from run to run.`,
    alone &&
      `It follows ${alone.label.name}, which only the ${unpaired?.after ? 'later' : 'earlier'} capture has.`,
  ].filter((note) => typeof note === 'string');
}

function usesAtomics(source: string): boolean {
  return codeLinesOf(source).some((line) => ORDERED_ATOMICS.test(line));
}

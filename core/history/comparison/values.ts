// Finds where two outputs differ, bit for bit.
import { formatValue } from '../../data/format';
import { sameBytes, Scalars, slotAt } from '../../data/scalars';
import { formatCount } from '../../wording';
import { describeOwner } from '../../present/cells';
import type { BufferRecord, CaseResult, Output } from '../../record/record';
import { describeOtherPoints } from './sweeps';

export interface BufferDifference {
  buffer: string;
  /** The next three fields are absent if the two buffers cannot be compared value by value. */
  differing?: number;
  firstScalar?: number;
  first?: { element: string; before: string; after: string };
  text: string;
}

type Compared = Pick<CaseResult, 'verdict' | 'output' | 'problems' | 'sweep'>;

/** A suite keeps no values of a case that passed. The first wrong value then stands for the first that differs. */
export function compareValues(before: Compared, after: Compared): BufferDifference[] | undefined {
  if (describeOtherPoints(before, after)) return undefined;
  if (before.output && after.output) return compareOutputs(before.output, after.output);
  const { cell, message } = after.problems.find(({ kind }) => kind === 'mismatch') ?? {};
  if (before.verdict !== 'pass' || !cell) return undefined;
  const text = `Before, all values were as expected, and they are not kept. After: ${message}`;
  return [{ buffer: cell.buffer, firstScalar: cell.scalar, text }];
}

/** Only buffers that differ are listed, those that the kernel wrote first. */
export function compareOutputs(before: Output, after: Output): BufferDifference[] {
  const named = ({ buffers }: Output, name: string): BufferRecord | undefined =>
    buffers.find((buffer) => buffer.name === name);
  const gone = before.buffers.filter(({ name }) => !named(after, name));
  const differences = after.buffers
    .toSorted((a, b) => Number(!a.after) - Number(!b.after))
    .flatMap((buffer) => differenceOf(named(before, buffer.name), buffer, after) ?? []);
  return [...differences, ...gone.map(({ name }) => ({ buffer: name, text: `${name} is gone.` }))];
}

function differenceOf(
  old: BufferRecord | undefined,
  buffer: BufferRecord,
  { passes }: Output,
): BufferDifference | undefined {
  const { name, layout } = buffer;
  if (!old) return { buffer: name, text: `${name} is new.` };
  if (JSON.stringify(old.layout) !== JSON.stringify(layout)) {
    const [from, to] = [old.layout, layout].map((type) => `${type.name} of ${formatCount(type.size)} bytes`);
    return { buffer: name, text: `${name} has another layout: it was ${from}, and is ${to}.` };
  }
  const [left, right] = [old, buffer].map(({ before, after = before }) => new Scalars(layout, after));
  if (sameBytes(left.bytes, right.bytes)) return undefined;

  let differing = 0;
  let first = 0;
  for (let scalar = 0; scalar < layout.scalars; scalar++)
    if (left.bitsAt(scalar) !== right.bitsAt(scalar) && differing++ === 0) first = scalar;
  if (differing === 0) return undefined;

  const slot = slotAt(layout, first);
  const [from, to] = [left, right].map((scalars) => formatValue(scalars.get(first), slot.layout.scalar));
  const share = `${formatCount(differing)} of ${formatCount(layout.scalars)} values differ${differing === 1 ? 's' : ''}`;
  const place = describeOwner(buffer, passes[buffer.pass], first);
  const text = `${name}: ${share}. ${name}${slot.path} was ${from}, and is ${to}${place}.`;
  return {
    buffer: name,
    differing,
    firstScalar: first,
    first: { element: slot.path, before: from, after: to },
    text,
  };
}

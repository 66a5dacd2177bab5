import { firstScalarOf, mainSeriesOf } from '@core/data/series';
import { ownerOfScalar } from '@core/present/cells';
import type { Problem } from '@core/problem';
import type { BufferRecord, CaseResult, Output } from '@core/record/record';
import { isHostFinding, ValueStatus } from '@core/surface/window';
import { elementOf, type ElementMapping, type Invocation, mappingOver } from '@core/trace/invocations';
import type { BufferReading } from './buffer-reading';

/** The editor, the problems and every view share one selection. */
export interface Selection {
  buffer?: string;
  scalar?: number;
  /** This is set only for an invocation that owns no element. Otherwise it follows from the scalar. */
  invocation?: Invocation;
  /** An invocation that was selected without a buffer belongs to this pass. */
  pass?: number;
}

/** A link says where a click on a problem, a row of the log or a write leads. */
export type Link = Pick<Problem, 'place' | 'cell' | 'invocation' | 'subgroupSizes' | 'conditions'>;

export function selectionOf({ cell, invocation }: Link): Selection | undefined {
  if (cell || !invocation) return cell;
  const { pass, workgroup, localIndex } = invocation;
  return { pass, invocation: { workgroup, localIndex } };
}

/** Selects a new result's first wrong value, unless `current` is on one or there is none. */
export function selectionIn(
  { output, problems }: Pick<CaseResult, 'output' | 'problems'>,
  current: Selection = {},
): Selection {
  const marks = output?.buffers.find(({ name }) => name === current.buffer)?.marks;
  if (marks?.[current.scalar ?? -1] === ValueStatus.wrong) return current;
  // A mistake of the host is about an input, and a result opens on its output.
  return (
    problems
      .filter((problem) => !isHostFinding(problem))
      .map(selectionOf)
      .find(Boolean) ?? current
  );
}

/** Where the selection names no buffer, one that was written shows. */
export function shownBufferOf({ buffers }: Output, { buffer: name, pass }: Selection): BufferRecord {
  const written = buffers.filter((each) => each.after && each.pass === (pass ?? each.pass));
  const shown =
    buffers.find((each) => each.name === name) ?? written.find(({ marks }) => marks) ?? written.at(-1);
  return shown ?? buffers[0];
}

export function selectionOfInvocation(
  { buffer, pass, mapping }: Pick<BufferReading, 'buffer' | 'pass' | 'mapping'>,
  invocation: Invocation,
): Selection {
  const series = mainSeriesOf(buffer.layout);
  const element = series.dimensions.length > 0 ? elementOf(pass, mapping, invocation, 0) : undefined;
  const scalar =
    element === undefined || element >= series.count ? undefined : firstScalarOf(series, element);
  return { buffer: buffer.name, scalar, invocation };
}

/**
 * What the output shows as selected. An invocation alone stands for its first element. A selection outlives its run,
 * and the next run's buffer may be another or a shorter one.
 */
export function shownSelectionOf(output: Output, selection: Selection, remapped?: ElementMapping): Selection {
  const buffer = shownBufferOf(output, selection);
  const { buffer: name, scalar = 0, invocation, pass = buffer.pass } = selection;
  const mapping = mappingOver(buffer.texture?.size, remapped ?? buffer.mapping);
  if (name === undefined && invocation && pass === buffer.pass)
    return selectionOfInvocation({ buffer, pass: output.passes[pass], mapping }, invocation);
  return name === buffer.name && scalar < buffer.layout.scalars ? selection : {};
}

export function invocationOf(
  selection: Selection,
  output: Output | undefined,
): (Invocation & { pass: number }) | undefined {
  const buffer = output?.buffers.find(({ name }) => name === selection.buffer);
  const pass = selection.pass ?? buffer?.pass ?? 0;
  const owner =
    output && buffer && selection.scalar !== undefined && selection.scalar < buffer.layout.scalars
      ? ownerOfScalar(buffer, output.passes[buffer.pass], selection.scalar)
      : undefined;
  const invocation = selection.invocation ?? owner;
  return invocation && { pass, workgroup: invocation.workgroup, localIndex: invocation.localIndex };
}

/** Selects an invocation of the traced workgroup. The selected value stays if that invocation owns it, or wrote it. */
export function selectionOfLane(
  { traces, output }: Pick<CaseResult, 'traces' | 'output'>,
  localIndex: number,
  current: Selection,
): Selection {
  const { pass = 0, workgroup = 0, writer } = traces?.[0].request ?? {};
  const selected = invocationOf(current, output);
  const isSame =
    selected?.pass === pass && selected.workgroup === workgroup && selected.localIndex === localIndex;
  return {
    ...((isSame || writer?.invocation === localIndex) && current),
    pass,
    invocation: { workgroup, localIndex },
  };
}

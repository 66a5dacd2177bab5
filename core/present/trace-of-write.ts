// Whether a trace shows a listed write. The watchpoint and the trace each run the kernel, and need not agree.
import { isSamePlace } from '../problem';
import { isCutOff, type ListedWrite, type Writers } from '../trace/format';
import { type LoggedValue, scalarOfWord } from '../trace/log-reader';
import { extentOf } from '../trace/memory';
import type { Timeline } from '../trace/timeline';
import { describeValues } from '../trace/value-text';
import { visitsTo } from '../trace/visits';
import { isExplained } from './writers';

export interface TraceCaveat {
  cause: 'narrowed' | 'cut-off' | 'other-execution';
  message: string;
}

/** Says why a trace of the write's workgroup does not explain the element, if it does not. */
export function caveatOf(timeline: Timeline, writers: Writers, write: ListedWrite): TraceCaveat | undefined {
  const { element, value } = writers;
  const { place, visit, localIndex, logged } = write;
  const otherExecution = (detail: string): TraceCaveat => ({
    cause: 'other-execution',
    message: `This trace is of another execution, and does not explain why ${element} holds ${value}: ${detail}.`,
  });
  const unexplained = isExplained(writers) ? undefined : otherExecution('no watched store left that value');
  if (!place || visit === undefined || !logged) return unexplained;

  const { trace } = timeline;
  const site = trace.sites.findIndex((each) => isSamePlace(each.place, place));
  if (!trace.slots.some((slot) => slot.site === site && slot.role === 'write'))
    return {
      cause: 'narrowed',
      message: `This trace is narrowed, and leaves out the write on line ${place.line}.`,
    };

  const [row, next] = visitsTo(timeline, place, localIndex).slice(visit) as (number | undefined)[];
  const accesses = row === undefined ? [] : accessesOf(timeline, localIndex, row, next);
  if (accesses.some((_, index) => isSameWrite(timeline, logged, accesses.slice(index)))) return unexplained;
  if (next === undefined && isCutOff(trace, localIndex))
    return {
      cause: 'cut-off',
      message: `The log was full before the write on line ${place.line}. Narrow the trace, or enlarge the log.`,
    };
  const instead =
    accesses.length > 0 ? `has ${describeValues(trace, accesses)} in place of` : 'does not make';
  return otherExecution(`invocation ${localIndex} ${instead} the listed write on line ${place.line}`);
}

/** What one visit of a site stored, and what its atomics returned. A loop's update comes just before the next visit. */
function accessesOf(timeline: Timeline, invocation: number, row: number, next?: number): LoggedValue[] {
  const { reader, trace, rows } = timeline;
  const start = timeline.offsetAfter(row - 1, invocation);
  const end = timeline.offsetAfter((next ?? rows.length) - 1, invocation);
  const values: LoggedValue[] = [];
  for (let offset = start; offset < end; offset = reader.after(offset)) {
    const slot = reader.isValueAt(offset) ? trace.slots[reader.idAt(offset)] : undefined;
    if (slot?.site === rows[row].site && (slot.role === 'write' || slot.role === 'contended'))
      values.push(reader.valueAt(offset));
  }
  return values;
}

/** An atomic is followed by the value that it found, and an exchange then by whether it succeeded. */
function isSameWrite(
  { trace }: Timeline,
  { variable, scalar, word, old }: NonNullable<ListedWrite['logged']>,
  [store, ...results]: LoggedValue[],
): boolean {
  const { slot, scalars } = store;
  const nth = scalar - store.scalar;
  if (store.variable === undefined || trace.variables[store.variable].name !== variable) return false;
  if (nth < 0 || nth >= extentOf(store)) return false;
  // A trace has only the start of a large value.
  if (nth >= scalars.length) return true;
  const [found, exchanged] = results.map((result): number | undefined => result.scalars[0]);
  return (
    Object.is(scalars[nth], scalarOfWord(word, slot.kinds[nth])) &&
    (old === undefined || found === scalarOfWord(old, slot.kinds[nth])) &&
    (slot.builtin !== 'atomicCompareExchangeWeak' || exchanged === 1)
  );
}

import { nameDispatch } from '../kernel/schedule';
import type { CaseResult } from '../record/record';
import { isCombining, type ListedWrite, type Writers } from '../trace/format';
import { nameIndex } from '../trace/invocations';
import { formatCount, plural } from '../wording';

/** Names a writer, as in `invocation 63 of workgroup (3, 1), pass 2, turn 5`. */
export function nameWriter(
  write: ListedWrite,
  { kernel, output }: Pick<CaseResult, 'kernel' | 'output'>,
): string {
  const { workgroupSize, dispatch } = output?.passes.at(write.pass) ?? {};
  const own = `invocation ${nameIndex(write.localIndex, workgroupSize)} of workgroup ${nameIndex(write.workgroup, dispatch)}`;
  return [own, nameDispatch(kernel.setup, write)].filter(Boolean).join(', ');
}

/** Whether it is an atomic that changed nothing. */
function isIdle({ update }: ListedWrite): boolean {
  return update !== undefined && update.from === update.to;
}

export function describeWrite(write: ListedWrite): string {
  const { builtin, value, update, isStray } = write;
  const change =
    update && (isIdle(write) ? `, left it at ${update.to}` : `, from ${update.from} to ${update.to}`);
  return `${builtin ?? 'wrote'} ${value}${change ?? ''}${isStray ? ', with an index out of bounds' : ''}`;
}

/** Whether a write is marked as having written the value. Older runs tell that only of the one that was traced. */
export function isMarked({ writes, traced, isCertain }: Writers, write: ListedWrite): boolean {
  return write.isMatch ?? (isCertain && write === writes[traced]);
}

/** Whether the list accounts for the value: a write left it, or none changed it. */
export function isExplained({ writes, traced, isCertain, otherValue }: Writers): boolean {
  const write = writes[traced];
  // Older runs do not tell what an atomic left, only that the last of them came to the value.
  const isLastUpdate = isCombining(write) && write.update === undefined;
  return isCertain || ((isIdle(write) || isLastUpdate) && otherValue === undefined);
}

export function describeWriters(writers: Writers): string {
  const { element, value, count, isCounted, writes, firstOf } = writers;
  const some = count > writes.length ? `, of which ${formatCount(writes.length)} are listed` : '';
  const total = `${isCounted ? '' : 'at least '}${plural(count, 'write')}`;
  const subject = firstOf ? `${element}, the first scalar of ${firstOf},` : element;
  const doubt =
    writers.differsElsewhere && isExplained(writers)
      ? 'The watched run left other values elsewhere in this buffer, so the output may have had other writers.'
      : '';
  const sentences = [
    `${subject} holds ${value}, after ${total}${some}.`,
    describeMarks(writers).trim(),
    doubt,
  ];
  return sentences.filter(Boolean).join(' ');
}

function describeMarks(writers: Writers): string {
  const { value, count, writes, traced, isCertain, isAmbiguous, otherValue } = writers;
  const marked = writes.filter((write) => isMarked(writers, write));
  if (!isExplained(writers)) {
    const left = otherValue === undefined ? '' : `, which left ${otherValue}`;
    return `They were watched in a run of their own${left}. No store is known to have left ${value}, so the trace is of the last.`;
  }
  if (isIdle(writes[traced]))
    return `${count > writes.length ? 'None that is listed' : 'None'} changed it. The trace is of the last.`;
  const isConverted = marked.some((write) => !isCombining(write) && write.value !== value);
  const converted = isConverted ? 'A texture converts what is stored to its format. ' : '';
  if (count === 1) return converted;
  const anyOrder = ' Atomics may come in another order in each run.';
  if (!isCertain) return `${anyOrder.trim()} The trace is of the last.`;
  const other = otherValue === undefined ? '' : ` When they were watched, ${otherValue} was left instead.`;
  const deed = isConverted && isAmbiguous ? 'may have left it' : isConverted ? 'left it' : 'wrote it';
  const which = marked.length > 1 ? `${formatCount(marked.length)} that ${deed} are` : `one that ${deed} is`;
  return `${converted}The ${which} marked.${other}${writes[traced].update ? anyOrder : ''}`;
}

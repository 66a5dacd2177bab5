// Says what a replay changed: the findings that have gone or come, the first dispatch that differs, and the read-backs.
import { deviceKeyOf } from '../gpu/adapter';
import { describeHostLine, type Problem } from '../problem';
import type { RunHeader } from '../record/record';
import type { NamedCall, Replay, ReplayChanges, TracedFinding, ValueChange } from '../record/replay';
import { formatCount, plural } from '../wording';
import type { ListedDispatch } from './dispatches';
import { replayFindingsOf } from './replay-findings';

/** `event` and `dispatch` say where a line leads, in the replay's own timeline. */
export interface ReplayLine {
  topic: 'edit' | 'gone' | 'unseen' | 'new' | 'stays' | 'values' | 'read-back' | 'caution';
  text: string;
  event?: number;
  dispatch?: number;
}

/** `isComplete` says that the replay has no gap. With one, a finding that was not seen may still be there. */
export function describeReplay(
  { capture, adapter: { name: adapter } }: RunHeader,
  dispatches: ListedDispatch[],
  isComplete: boolean,
): ReplayLine[] {
  if (!capture?.replay) return [];
  const { replay } = capture;
  const { gone, added, stayed } = replayFindingsOf(capture, dispatches);
  const line = (topic: ReplayLine['topic'], word: string, finding: TracedFinding): ReplayLine => ({
    topic,
    text: `${word}: ${describeFinding(finding)}`,
    dispatch: finding.first,
  });
  const differs = Boolean(replay.changes?.differing || replay.changes?.outputs?.differing);
  const isSure = isComplete && replay.changes !== undefined;
  const elsewhere = `The capture ran on ${replay.adapter}, and this replay on ${adapter}, so values may differ for that reason too.`;
  const lines: ReplayLine[] = [
    ...describeEdits(replay),
    ...(isSure
      ? []
      : [{ topic: 'caution', text: 'This replay is incomplete: it was stopped, or has a gap.' } as const]),
    ...gone.map((finding) =>
      isSure
        ? line('gone', 'Gone', finding)
        : line('unseen', 'Not seen, in a replay that is incomplete', finding),
    ),
    ...added.map((finding) => line('new', 'New', finding)),
    ...stayed.map((finding) => line('stays', 'Still there', finding)),
    ...describeValues(replay),
    ...(deviceKeyOf(replay.adapter) !== deviceKeyOf(adapter) && differs
      ? [{ topic: 'caution', text: elsewhere } as const]
      : []),
    ...(capture.problems ?? [])
      .filter(({ kind }) => kind === 'not-replayed')
      .map(({ message }): ReplayLine => ({ topic: 'caution', text: message })),
  ];
  // Findings about several resources may read the same.
  return [...new Map(lines.map((each) => [`${each.text} ${each.event}`, each])).values()];
}

/** A program whose calls alone were recorded may have read other values than their replay gives. */
export function describeCallReadBacks({ compared, differing, readBacks }: ReplayChanges): Problem[] {
  if (compared === 0) {
    const message =
      "The recording has no read-back, so nothing that the program's own GPU computed was compared.";
    return [{ severity: 'info', kind: 'from-replay', message }];
  }
  return readBacks.slice(0, 1).map(({ event, name, host, change }) => ({
    severity: 'info',
    kind: 'from-replay',
    event,
    host,
    message: `${formatCount(differing)} of the program's ${plural(compared, 'read-back')} came out otherwise in the replay, first ${name}. ${describeChange(change)}`,
  }));
}

function describeEdits({ of, edited, reached, unusedSetups }: Replay): ReplayLine[] {
  const unedited = unusedSetups ? "the program's own shaders" : 'no edit';
  const shaders = edited.length > 0 ? `${edited.join(', ')} edited` : unedited;
  const lines: ReplayLine[] = [{ topic: 'edit', text: `Replay of run ${of}, with ${shaders}.` }];
  if (reached) {
    const text = `An edit also reaches the kernels with the same shader text: ${reached.join(', ')}.`;
    lines.push({ topic: 'caution', text });
  }
  if (unusedSetups) {
    const text = `Your edits to the setup of ${unusedSetups.join(', ')} were left out. A replay takes only shaders and the loop limit, and keeps the program's overrides, inputs and dispatch sizes.`;
    lines.push({ topic: 'caution', text });
  }
  return lines;
}

function describeValues({ edited, changes }: Replay): ReplayLine[] {
  if (!changes) return [];
  const { firstDispatch: first, compared, differing, uncompared, readBacks, unordered, nextCall } = changes;
  const lines: ReplayLine[] = [];
  if (first) {
    const how = first.change
      ? describeChange(first.change)
      : "The program's own shader does not compile here, or does not end.";
    const varies = first.varies ? " The program's own shader also varies from run to run." : '';
    lines.push({
      topic: 'values',
      text: `First to differ: ${describeCall(first)}. ${how}${varies}`,
      event: first.event,
    });
  } else if (edited.length > 0)
    lines.push({ topic: 'values', text: 'The edit to the shader changes no value in any dispatch.' });
  else lines.push(...describeRepeat(changes));

  const total = plural(compared, 'read-back');
  const cause = first ? '' : ' No edit is the cause: the program varies from run to run, or from GPU to GPU.';
  const text =
    differing > 0
      ? `${formatCount(differing)} of ${total} ${differing === 1 ? 'differs' : 'differ'}.${cause}`
      : `${total} ${compared === 1 ? 'is' : 'are'} as before.`;
  if (compared > 0) lines.push({ topic: 'values', text });
  for (const read of readBacks)
    lines.push({
      topic: 'read-back',
      text: `${describeCall(read)}: ${describeChange(read.change)}`,
      event: read.event,
    });
  if (uncompared) {
    const text = `${plural(uncompared, 'read-back')} could not be compared, as the capture or the replay lacks the bytes.`;
    lines.push({ topic: 'caution', text });
  }
  if (unordered && first && differing > 0) {
    const text = `${unordered} uses atomics, whose order varies, so some values may differ whatever the edit. A replay without one shows how many.`;
    lines.push({ topic: 'caution', text });
  }
  if (nextCall) {
    const text = `The program may have acted on ${describeCall(readBacks[0])}, which now differs. From ${describeCall(nextCall)} on, the replay repeats what it did with the old values.`;
    lines.push({ topic: 'caution', text, event: nextCall.event });
  }
  return lines;
}

/** Says whether a replay with no edit wrote what the original did. */
function describeRepeat({ outputs, compared }: ReplayChanges): ReplayLine[] {
  if (!outputs) {
    const text = 'No value was compared, so nothing shows whether the values repeat.';
    return compared > 0 ? [] : [{ topic: 'caution', text }];
  }
  const { differing, first } = outputs;
  const total = plural(outputs.compared, 'kept dispatch', 'kept dispatches');
  const text = first
    ? `The values do not repeat: ${formatCount(differing)} of ${total} wrote others, first ${describeCall(first)}. ${describeChange(first.change)}`
    : `${total} wrote the same values as before.`;
  return [{ topic: 'values', text, event: first?.event }];
}

function describeFinding(finding: TracedFinding): string {
  const { severity, kind, kernel, file, line, host, first, successors } = finding;
  const place = file && line ? `${file}:${line}` : host && describeHostLine(host);
  return [
    `${kind} (${severity})`,
    kernel && `in ${kernel}`,
    place && `at ${place}`,
    successors && '(before the edit)',
    first && `from #${first} on`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeCall({ name, host }: NamedCall): string {
  return host ? `${name} (${describeHostLine(host)})` : name;
}

function describeChange({ differing, total, largest, before, after }: ValueChange): string {
  const share = `${formatCount(differing)} of ${plural(total, 'value')}`;
  return `${share} ${differing === 1 ? 'differs:' : 'differ, most of all'} ${largest}, which was ${before} and is ${after}.`;
}

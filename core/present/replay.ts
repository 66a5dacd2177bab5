// Says what a replay changed: the findings that have gone or come, the first dispatch that differs, and the read-backs.
import { groupBy } from '../collections';
import { deviceKeyOf } from '../gpu/adapter';
import { describeHostLine, type Problem } from '../problem';
import type { CaptureTally } from '../record/capture';
import { isGap } from '../record/coverage';
import type { RunHeader } from '../record/record';
import type { NamedCall, Replay, ReplayChanges, TracedFinding, ValueChange } from '../record/replay';
import { formatCount, plural } from '../wording';
import { groupFindings, type ListedDispatch } from './dispatches';

/** `event` and `dispatch` say where a line leads, in the replay's own timeline. */
export interface ReplayLine {
  topic: 'edit' | 'gone' | 'unseen' | 'new' | 'stays' | 'values' | 'read-back' | 'caution';
  text: string;
  event?: number;
  dispatch?: number;
}

/** Lists the errors and warnings of a capture, once for each kernel. */
export function tracedFindingsOf(
  { problems = [] }: CaptureTally,
  dispatches: ListedDispatch[],
): TracedFinding[] {
  const ofRun = problems.filter((problem) => !isGap(problem));
  // An edit reaches one variant of a generated kernel, so the variants' findings stay apart.
  const ofDispatches = [...groupBy(dispatches, ({ kernel }) => kernel)].flatMap(([kernel, own]) =>
    groupFindings(own).map((group) => ({ ...group, kernel })),
  );
  return [...ofRun, ...ofDispatches].flatMap((finding): TracedFinding[] => {
    const { kind = '', severity, resource, host } = finding;
    if (severity === 'info') return [];
    if (!('first' in finding)) return [{ kind, severity, resource, host }];
    const { first, kernel, file, line, pattern } = finding;
    return [{ kind, severity, resource, host, first, kernel, file, line, pattern }];
  });
}

/** A finding stays if its line still reads the same, or failing that, if its kernel still has one of its kind. */
export function replayFindingsOf(
  capture: CaptureTally,
  dispatches: ListedDispatch[],
): Record<'gone' | 'added' | 'stayed', TracedFinding[]> {
  const after = tracedFindingsOf(capture, dispatches);
  const kindOf = ({ kind, severity, kernel, resource }: TracedFinding): string =>
    JSON.stringify([kind, severity, kernel, resource]);
  const keys = [
    (finding: TracedFinding) => `${kindOf(finding)} ${finding.pattern ?? finding.host?.line}`,
    kindOf,
  ];
  const gone = new Set(capture.replay?.findingsBefore);
  const added = new Set(after);
  for (const keyOf of keys) {
    for (const finding of added) {
      const former = [...gone].find((old) => keyOf(old) === keyOf(finding));
      if (former && gone.delete(former)) added.delete(finding);
    }
  }
  return { gone: [...gone], added: [...added], stayed: after.filter((finding) => !added.has(finding)) };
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
    ...(deviceKeyOf(replay.adapter) !== deviceKeyOf(adapter) && replay.changes?.differing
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

function describeEdits({ of, edited, unusedSetups }: Replay): ReplayLine[] {
  const unedited = unusedSetups ? "the program's own shaders" : 'no edit';
  const shaders = edited.length > 0 ? `${edited.join(', ')} edited` : unedited;
  const lines: ReplayLine[] = [{ topic: 'edit', text: `Replay of run ${of}, with ${shaders}.` }];
  if (unusedSetups) {
    const text = `Your edits to the setup of ${unusedSetups.join(', ')} were left out. A replay takes only shaders and the loop limit, and keeps the program's overrides, inputs and dispatch sizes.`;
    lines.push({ topic: 'caution', text });
  }
  return lines;
}

function describeValues({ edited, changes }: Replay): ReplayLine[] {
  if (!changes) return [];
  const { firstDispatch: first, compared, differing, readBacks, unordered, nextCall } = changes;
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

function describeFinding({ severity, kind, kernel, file, line, host, first }: TracedFinding): string {
  const place = file && line ? `${file}:${line}` : host && describeHostLine(host);
  return [
    `${kind} (${severity})`,
    kernel && `in ${kernel}`,
    place && `at ${place}`,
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

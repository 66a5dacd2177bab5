// A capture as a tree: frames, the program's scopes in each, and the events in those. Repeats of frames are folded.
import type { Cost } from '../record/cost';
import type { EventLog, ProgramEvent } from '../record/events';
import type { CaseSummary, RunHeader } from '../record/record';
import type { ListedDispatch } from './dispatches';
import { type Frame, framesOf } from './frames';
import { findRepeats } from './timeline-repeats';
import { joinTrouble, namesOf, type Trouble, troubleByPosition } from './timeline-trouble';

/** A case as the store lists it. */
type ListedCase = CaseSummary & { run: string; position: number; dispatch?: ListedDispatch };
export type KeptDispatch = ListedCase & { dispatch: ListedDispatch };

interface Span {
  /** It stays the same while a live capture grows. */
  key: string;
  /** It has the events from the position `start` up to `end`. */
  start: number;
  end: number;
  trouble: Trouble | undefined;
  /** The time of its dispatches. It is undefined if none of them was measured. */
  nanoseconds: number | undefined;
  dispatches: DispatchCounts;
}

/** A dispatch that WebGPU refused is neither `unchecked` nor `untimed`, since it never ran. */
type DispatchCounts = Record<'all' | 'unchecked' | 'untimed', number>;

/** A capture of store version 1 has no events. Its leaves have only `kept`, and their positions count its cases. */
export interface Leaf extends Span {
  kind: 'event';
  event: ProgramEvent | undefined;
  kept: KeptDispatch | undefined;
}

export interface Group extends Span {
  kind: 'fold' | 'frame' | 'scope';
  name: string;
  children: TimelineNode[];
  /** It is open until the user closes it. */
  opensAtFirst: boolean;
  /** The frames of a fold repeat so many frames that stand before it. */
  period?: number;
}

export type TimelineNode = Leaf | Group;

export interface Timeline {
  log: EventLog;
  nodes: TimelineNode[];
  longestFrame: number;
  /** The log lacks a pipeline's workgroup size, which only its kept dispatches tell. */
  workgroupSizes: Map<number, ListedDispatch['workgroupSize']>;
}

/** A fold shows the mean time of its frames, which can be set beside that of any other frame. */
export function typicalTimeOf(node: TimelineNode): number | undefined {
  return node.kind === 'fold' && node.nanoseconds
    ? node.nanoseconds / node.children.length
    : node.nanoseconds;
}

export function dispatchesOf(cases: ListedCase[]): KeptDispatch[] {
  return cases.filter((entry): entry is KeptDispatch => entry.dispatch !== undefined);
}

export function timelineOf(
  run: Pick<RunHeader, 'capture'> & { cases: ListedCase[] },
  log: EventLog,
  cost?: Cost,
): Timeline {
  const dispatches = dispatchesOf(run.cases);
  const byNumber = new Map(dispatches.map((kept) => [kept.dispatch.number, kept]));
  const keptAt = (event: ProgramEvent): KeptDispatch | undefined =>
    event.kind === 'dispatch' ? byNumber.get(event.number) : undefined;
  const troubleAt = troubleByPosition(run.capture?.problems ?? []);
  const workgroupSizes: Timeline['workgroupSizes'] = new Map();

  const leafOf = (start: number, event: ProgramEvent | undefined, kept: KeptDispatch | undefined): Leaf => {
    if (kept && event?.kind === 'dispatch') workgroupSizes.set(event.pipeline, kept.dispatch.workgroupSize);
    const nanoseconds =
      event?.kind === 'dispatch' ? (cost?.nanoseconds[event.number - 1] ?? undefined) : undefined;
    const trouble = troubleAt(start, event, kept);
    const hasRun = event?.kind === 'dispatch' && !event.isRefused;
    const dispatches = {
      all: Number(event?.kind === 'dispatch'),
      unchecked: Number(hasRun && !event.isKept && !event.isScreened),
      untimed: Number(hasRun && nanoseconds === undefined),
    };
    return {
      kind: 'event',
      key: `event ${start}`,
      start,
      end: start + 1,
      trouble,
      nanoseconds,
      dispatches,
      event,
      kept,
    };
  };
  if (run.capture?.events === undefined) {
    const nodes = dispatches.map((kept, position) => leafOf(position, undefined, kept));
    return { log, nodes, longestFrame: 0, workgroupSizes };
  }

  const leaves = log.events.map((event, position) => leafOf(position, event, keptAt(event)));
  const frames = framesOf(log).map((frame) => frameOf(frame, leaves));
  const longestFrame = frames.reduce((most, { nanoseconds = 0 }) => Math.max(most, nanoseconds), 0);
  return { log, nodes: folded(frames, shapesOf(frames, leaves)), longestFrame, workgroupSizes };
}

function groupOf(
  kind: Group['kind'],
  name: string,
  children: TimelineNode[],
  key = `${kind} ${children[0].start}`,
): Group {
  let nanoseconds: number | undefined;
  let trouble: Trouble | undefined;
  const dispatches = { all: 0, unchecked: 0, untimed: 0 };
  for (const child of children) {
    dispatches.all += child.dispatches.all;
    dispatches.unchecked += child.dispatches.unchecked;
    dispatches.untimed += child.dispatches.untimed;
    if (child.nanoseconds !== undefined) nanoseconds = (nanoseconds ?? 0) + child.nanoseconds;
    trouble = joinTrouble(trouble, child.trouble);
  }
  return {
    kind,
    key,
    start: children.at(0)?.start ?? 0,
    end: children.at(-1)?.end ?? 0,
    trouble,
    nanoseconds,
    dispatches,
    name,
    children,
    opensAtFirst: kind === 'scope',
  };
}

/** A frame's own row stands for the event that begins it. */
function frameOf({ name, start, end }: Frame, leaves: Leaf[]): Group {
  const own = leaves.slice(leaves[start].event?.kind === 'frame' ? start + 1 : start, end);
  return Object.assign(groupOf('frame', name, nested(own, 0), `frame ${start}`), { start, end });
}

export function scopesOf({ event }: Leaf): string[] | undefined {
  return event && 'scopes' in event ? event.scopes : undefined;
}

/** Puts neighbours that share their scope at this depth into a group. */
function nested(leaves: Leaf[], depth: number): TimelineNode[] {
  const nodes: TimelineNode[] = [];
  for (let start = 0, end = 1; start < leaves.length; start = end++) {
    const name = scopesOf(leaves[start])?.[depth];
    if (name === undefined) nodes.push(leaves[start]);
    else {
      while (end < leaves.length && scopesOf(leaves[end])?.[depth] === name) end++;
      const children = nested(leaves.slice(start, end), depth + 1);
      nodes.push(groupOf('scope', name, children, `scope ${leaves[start].start} ${depth}`));
    }
  }
  return nodes;
}

/**
 * Frames are alike if they do the same work with the same trouble, so a fault always starts a row of its own.
 * This also opens the first frame that does each kind of work, and the first that has each kind of trouble.
 */
function shapesOf(frames: Group[], leaves: Leaf[]): string[] {
  const seen = new Set<string>();
  return frames.map((frame) => {
    const own = leaves.slice(frame.start, frame.end);
    const work = own.map(workOf).join('');
    const isPreparation = frame.name === 'Setup' && !own.some(({ event }) => event?.kind === 'dispatch');
    const traits = [...(isPreparation ? [] : [work]), ...namesOf(frame.trouble)];
    frame.opensAtFirst = traits.some((trait) => !seen.has(trait));
    for (const trait of traits) seen.add(trait);
    const troubles = own
      .filter(({ trouble }) => trouble)
      .map((leaf) => workOf(leaf) + namesOf(leaf.trouble).join());
    // A dispatch that could not be judged must not hide among ones that passed.
    const doubts = own
      .filter(({ kept }) => kept && kept.verdict !== 'pass')
      .map((leaf) => workOf(leaf) + leaf.kept?.verdict);
    // Nor must one that was not checked at all, as during a pause.
    return work + troubles.join() + doubts.join() + frame.dispatches.unchecked;
  });
}

/** Resources and scopes may be named anew in each frame, and a read-back lands in whichever frame is current. */
function workOf({ event }: Leaf): string {
  if (event?.kind === 'read' || event?.kind === 'destroy') return '';
  return `${event?.kind === 'dispatch' ? event.kernel : event?.kind}\n`;
}

function folded(frames: Group[], shapes: string[]): Group[] {
  const nodes: Group[] = [];
  let next = 0;
  for (const { start, end, period } of findRepeats(shapes)) {
    while (next < start) nodes.push(frames[next++]);
    const [noun, first] = frames[start].name.split(' ');
    const name = `${noun}s ${first}–${frames[end - 1].name.split(' ')[1]}`;
    nodes.push({ ...groupOf('fold', name, frames.slice(start, end)), period });
    next = end;
  }
  return nodes.concat(frames.slice(next));
}

/** Lists the nodes that hold an event, from the outermost down to its own. */
export function pathTo(nodes: TimelineNode[], position: number): TimelineNode[] {
  const node = nodes.find(({ start, end }) => start <= position && position < end);
  if (!node) return [];
  return node.kind === 'event' ? [node] : [node, ...pathTo(node.children, position)];
}

// What a row of a timeline says.
import type { HostLine } from '../problem';
import { stackOf } from '../record/events';
import { formatCount, plural } from '../wording';
import { describeTime } from './cost';
import { describeDispatchSize } from './dispatches';
import { describeExtent, wordsOf } from './events';
import { type Group, type Leaf, type Timeline, type TimelineNode, typicalTimeOf } from './timeline';

/** Why an event has no verdict of its own. */
export const FATES = {
  refused: 'WebGPU refused it, so it had no effect.',
  screened: 'It was checked for faults on the GPU, and not kept.',
  'not kept': 'It was neither checked nor kept.',
};
export type Fate = keyof typeof FATES;

export interface NodeWords {
  /** It is `write`, `copy`, `#34` or the like, and empty for a group. */
  verb: string;
  name: string;
  detail: string;
  host?: HostLine;
  fate?: Fate;
  /** A group says here if some of its dispatches were not checked. */
  caveat?: string;
}

export function describeNode(timeline: Timeline, node: TimelineNode): NodeWords {
  if (node.kind !== 'event')
    return { verb: '', name: node.name, detail: detailOfGroup(node), caveat: caveatOf(node) };
  return { ...nameLeaf(timeline, node), detail: detailOfLeaf(timeline, node) };
}

export function nameLeaf({ log }: Timeline, leaf: Leaf): Omit<NodeWords, 'detail'> {
  const { event, kept } = leaf;
  if (!event) return { verb: `#${numberOf(leaf)}`, name: kept?.dispatch.kernel ?? '' };
  const [verb, name] = wordsOf(log, event);
  return { verb, name, host: stackOf(log, event).at(0), fate: fateOf(leaf) };
}

/** Only a dispatch has a number. */
export function numberOf({ event, kept }: Leaf): number | undefined {
  return event?.kind === 'dispatch' ? event.number : kept?.dispatch.number;
}

function fateOf({ event }: Leaf): Fate | undefined {
  if (event?.isRefused) return 'refused';
  if (event?.kind !== 'dispatch' || event.isKept) return undefined;
  return event.isScreened ? 'screened' : 'not kept';
}

function detailOfLeaf({ workgroupSizes }: Timeline, { event, kept }: Leaf): string {
  if (kept || !event) return kept ? describeDispatchSize(kept.dispatch) : '';
  if (event.kind !== 'dispatch') return describeExtent(event);
  const { workgroups, pipeline } = event;
  return Array.isArray(workgroups)
    ? describeDispatchSize({ workgroups, workgroupSize: workgroupSizes.get(pipeline) })
    : 'indirect';
}

function detailOfGroup({ kind, children, dispatches, period = 1 }: Group): string {
  if (kind === 'fold')
    return period === 1 ? `${formatCount(children.length)} more alike` : `repeat the ${period} above`;
  return kind === 'frame' && dispatches.all > 0 ? plural(dispatches.all, 'dispatch', 'dispatches') : '';
}

function caveatOf({ dispatches: { all, unchecked } }: Group): string | undefined {
  if (unchecked === 0) return undefined;
  return unchecked === all ? 'not checked' : `${formatCount(unchecked)} not checked`;
}

/** It is empty for a node with no time. */
export function describeTimeOf(node: TimelineNode): string {
  const nanoseconds = typicalTimeOf(node);
  return nanoseconds === undefined ? '' : describeTime({ nanoseconds, untimed: node.dispatches.untimed });
}

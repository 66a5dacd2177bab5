// Flattens a timeline into the rows that are on show. Only those in view need words, which `describeNode` gives.
import { type Group, type Timeline, type TimelineNode, typicalTimeOf } from './timeline';
import type { LeafTest } from './timeline-filter';

export interface TimelineRow {
  key: string;
  depth: number;
  /** It is undefined for an event. */
  isOpen: boolean | undefined;
  node: TimelineNode;
  /** The length of its bar, up to 1. A frame is measured against the longest, and anything else against its frame. */
  share: number;
}

export interface RowOptions {
  /** The groups that the user has opened or closed, by their keys. */
  toggled?: ReadonlyMap<string, boolean>;
  /** With a filter, only the events that pass it show, each under its frame and its scopes. */
  filter?: LeafTest;
}

export function rowsOf(
  { nodes, longestFrame }: Timeline,
  { toggled, filter }: RowOptions = {},
): TimelineRow[] {
  const rows: TimelineRow[] = [];

  /** Says whether the node has a row. */
  function add(node: TimelineNode, depth: number, frame: Group | undefined): boolean {
    if (node.kind === 'event' && filter && !filter(node, frame)) return false;
    if (node.kind === 'fold' && filter) return addAll(node.children, depth, frame);
    const { key } = node;
    const share = (typicalTimeOf(node) ?? 0) / (frame?.nanoseconds ?? longestFrame) || 0;
    const isOpen =
      node.kind === 'event' ? undefined : (toggled?.get(key) ?? (Boolean(filter) || node.opensAtFirst));
    const length = rows.push({ key, depth, isOpen, node, share });
    if (node.kind === 'event' || (!isOpen && !filter)) return true;
    const isShown = addAll(node.children, depth + 1, node.kind === 'frame' ? node : frame) || !filter;
    if (!isShown || !isOpen) rows.length = isShown ? length : length - 1;
    return isShown;
  }

  function addAll(children: TimelineNode[], depth: number, frame: Group | undefined): boolean {
    return children.reduce((isShown, child) => add(child, depth, frame) || isShown, false);
  }

  addAll(nodes, 0, undefined);
  return rows;
}

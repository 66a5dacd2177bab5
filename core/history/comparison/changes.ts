// The ways in which a case can differ between two runs.

/** The most important change comes first. A case gets the first that applies. */
export const CHANGES = [
  'broke',
  'found',
  'slower',
  'unchecked',
  'accepted',
  'unaccepted',
  'standIn',
  'fixed',
  'faster',
  'verdict',
  'values',
  'kernel',
  'size',
  'unrelated',
  'added',
  'removed',
  'unreached',
  'unpaired',
  'same',
] as const;
export type Change = (typeof CHANGES)[number];

export const CHANGE_LABELS: Record<Change, string> = {
  broke: 'broke',
  found: 'newly found',
  slower: 'slower',
  unchecked: 'not checked',
  accepted: 'accepted',
  unaccepted: 'not accepted',
  standIn: 'reference only',
  fixed: 'fixed',
  faster: 'faster',
  verdict: 'changed verdict',
  values: 'changed values',
  kernel: 'edited',
  size: 'changed size',
  unrelated: 'another file',
  added: 'added',
  removed: 'removed',
  unreached: 'not run',
  unpaired: 'kept in one',
  same: 'unchanged',
};

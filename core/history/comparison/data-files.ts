// Gives the data files that differ between two kernels as texts, which can be diffed like their sources.
import { sameBytes } from '../../data/scalars';
import type { Kernel } from '../../kernel/kernel';
import { plural } from '../../wording';

const MOST_DIFFED_BYTES = 2 ** 18;
/** A line may be no longer than a screen or two, and has no control character or broken UTF-8. */
const READABLE_LINE = /^(?:[^\p{Cc}\ufffd]|[\t\r]){0,300}$/u;

interface Texts {
  before: string;
  after: string;
}

export function changedDataOf(before: Kernel, after: Kernel): (Texts & { file: string })[] {
  const [olds, currents] = [before, after].map(({ data }) => new Map(Object.entries(data)));
  return [...new Set([...currents.keys(), ...olds.keys()])].flatMap((file) => {
    const old = olds.get(file);
    const current = currents.get(file);
    if (old && current && sameBytes(old, current)) return [];
    const [from, to] = [old, current].map((bytes) => (bytes ? textIn(bytes) : ''));
    const isReadable = from !== undefined && to !== undefined && from !== to;
    const texts = isReadable ? { before: from, after: to } : outlinesOf(old, current);
    return { file, ...texts };
  });
}

function textIn(bytes: Uint8Array): string | undefined {
  if (bytes.length > MOST_DIFFED_BYTES) return undefined;
  const text = new TextDecoder().decode(bytes);
  return text.split('\n').every((line) => READABLE_LINE.test(line)) ? text : undefined;
}

/** What is binary or large stands as its length, and the first byte that differs. */
function outlinesOf(old?: Uint8Array, current?: Uint8Array): Texts {
  const first =
    old && current ? old.findIndex((byte, at) => at < current.length && byte !== current[at]) : -1;
  const [before, after] = [old, current].map((bytes) => {
    if (!bytes) return '';
    const size = plural(bytes.length, 'byte');
    return first < 0
      ? size
      : `${size}, with 0x${bytes[first].toString(16).padStart(2, '0')} at offset ${first}`;
  });
  return { before, after };
}

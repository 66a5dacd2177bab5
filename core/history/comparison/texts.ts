// Diffs the sources, setups and data of two kernels, for a terminal or a report. The window uses Monaco's diff.
import { diffArrays } from 'diff';
import { closest } from 'fastest-levenshtein';
import type { Kernel } from '../../kernel/kernel';
import { setupFileOf } from '../../kernel/setup-file';
import type { CaseResult } from '../../record/record';
import { LINE_BREAK } from '../../wgsl/source';
import { refusalIn } from '../inputs';
import { changedDataOf } from './data-files';
import { describeChangedSettings } from './settings';

const CONTEXT_LINES = 2;
/** Past either limit, all that lies between the common start and end is shown as replaced. */
const DIFF_LIMITS = { maxEditLength: 2000, timeout: 1000 };

export interface TextPair {
  file: string;
  /** It differs from `file` where the two kernels have different names. */
  oldFile: string;
  before: string;
  after: string;
  isData?: boolean;
  /** Only the setup has this, which names the settings that differ. Its texts are not those of its file. */
  settings?: string;
}

type Compared = Pick<CaseResult, 'kernel' | 'problems'>;

export interface DiffLine {
  sign: ' ' | '-' | '+';
  /** A removed line is numbered in the old text, and any other in the new. */
  line: number;
  text: string;
}

function setupTextOf({ setup }: Pick<Kernel, 'setup'>): string {
  return `${JSON.stringify(setup, null, 2)}\n`;
}

/**
 * Pairs the sources, the setups and the changed data, those that differ first. The main files are always a pair,
 * and are the only one if either case's files could not be read.
 */
export function pairTexts(earlier: Compared, later: Compared): TextPair[] {
  const pairs = pairKernels(earlier.kernel, later.kernel);
  return [earlier, later].some(refusalIn) ? pairs.filter(({ file }) => file === later.kernel.file) : pairs;
}

function pairKernels(before: Kernel, after: Kernel): TextPair[] {
  const [old, current] = [before, after].map((kernel) => {
    const { [kernel.file]: main, ...others } = kernel.sources;
    const own = { [after.file]: main, [setupFileOf(after.file)]: setupTextOf(kernel) };
    return new Map(Object.entries({ ...own, ...others }));
  });
  const oldNames = new Map([
    [after.file, before.file],
    [setupFileOf(after.file), setupFileOf(before.file)],
  ]);
  return [...new Set([...current.keys(), ...old.keys()])]
    .map((file): TextPair => ({
      file,
      oldFile: oldNames.get(file) ?? file,
      before: old.get(file) ?? '',
      after: current.get(file) ?? '',
      settings:
        file === setupFileOf(after.file) ? describeChangedSettings(before.setup, after.setup) : undefined,
    }))
    .concat(changedDataOf(before, after).map((data) => ({ ...data, oldFile: data.file, isData: true })))
    .sort((a, b) => Number(a.before === a.after) - Number(b.before === b.after));
}

/** Lists the files that differ, if any. */
export function listChangedFiles(pairs: TextPair[]): string {
  return pairs
    .filter(({ before, after }) => before !== after)
    .map((pair) => labelOfTexts(pair) + (pair.settings ? ` (${pair.settings})` : ''))
    .join(', ');
}

/** A setup has no name here, since flags change it as well as its file. */
export function labelOfTexts({ oldFile, file, settings }: TextPair): string {
  if (settings !== undefined) return 'the setup';
  return oldFile === file ? file : `${oldFile} → ${file}`;
}

/** Returns the lines that differ, with a few around them. */
export function diffLines({ before, after }: Pick<TextPair, 'before' | 'after'>): DiffLine[] {
  const lines = align(before.split(LINE_BREAK), after.split(LINE_BREAK));
  return lines.filter((_, index) =>
    lines
      .slice(Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1)
      .some(({ sign }) => sign !== ' '),
  );
}

/** Finds these lines of `before` in `after`. A changed line goes to the most similar of those that replaced it. */
export function followLines(before: string, after: string, lines: number[]): number[] {
  const diff = align(before.split(LINE_BREAK), after.split(LINE_BREAK));
  const [old, current] = ['+', '-'].map((absent) => diff.filter(({ sign }) => sign !== absent));
  return lines.map((number) => {
    const own = old[Math.min(number, old.length) - 1];
    if (own.sign === ' ') return own.line;
    const at = diff.indexOf(own);
    const start = diff.findLastIndex(({ sign }, index) => index < at && sign === ' ') + 1;
    const next = diff.slice(at).find(({ sign }) => sign === ' ');
    const added = diff.slice(start, next && diff.indexOf(next)).filter(({ sign }) => sign === '+');
    const texts = added.map(({ text }) => text);
    return (added[texts.indexOf(closest(own.text, texts))] ?? next)?.line ?? current.length;
  });
}

function align(old: string[], current: string[]): DiffLine[] {
  const changes = diffArrays(old, current, DIFF_LIMITS) ?? replaceMiddle(old, current);
  let from = 0;
  let to = 0;
  return changes.flatMap(({ value, added, removed }) =>
    value.map((text): DiffLine => {
      if (!added) from++;
      if (removed) return { sign: '-', text, line: from };
      return { sign: added ? '+' : ' ', text, line: ++to };
    }),
  );
}

function replaceMiddle(
  old: string[],
  current: string[],
): { value: string[]; added?: true; removed?: true }[] {
  const shorter = Math.min(old.length, current.length);
  let start = 0;
  let tail = 0;
  while (start < shorter && old[start] === current[start]) start++;
  while (start + tail < shorter && old.at(-1 - tail) === current.at(-1 - tail)) tail++;
  return [
    { value: old.slice(0, start) },
    { value: old.slice(start, old.length - tail), removed: true },
    { value: current.slice(start, current.length - tail), added: true },
    { value: old.slice(old.length - tail) },
  ];
}

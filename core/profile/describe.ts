// A profile in words, for the terminal, the window and reports alike.
import type { Problem } from '../problem';
import { volume } from '../schema';
import { formatBytes, formatCount, formatDuration, formatPercent, plural } from '../wording';
import { BANKS, SECTOR_BYTES } from './model';
import type { Advice, DispatchProfile, LineProfile, Profile } from './record';

/** Launching a dispatch takes several microseconds, however little it does. */
const BRIEF_NANOSECONDS = 30_000;
/** More than an edge comes to. */
const MANY_OUT_OF_BOUNDS = 0.1;

export function summaryOf({ advice, sample, lines }: Profile): string {
  if (lines.length === 0) return 'Nothing was counted, as no statement ran.';
  const named = advice.map(({ kind, line }) => `${kind} on line ${line}`).join(', ');
  return `${named ? `Advice: ${named}.` : 'No advice.'}${sample ? ' Counted on a sample of the workgroups.' : ''}`;
}

/** Counts that rest on clamped indices are those of no real run. */
export function describeStrays({ accesses }: Profile): Problem[] {
  const worst = accesses.toSorted((a, b) => b.outOfBounds - a.outOfBounds).at(0);
  if (!worst || worst.outOfBounds < MANY_OUT_OF_BOUNDS) return [];
  const message = `\`${worst.text}\` is out of bounds for ${formatPercent(worst.outOfBounds)} of its lanes, which all went to the last element. That distorts the counts and the advice.`;
  const repair = `Give ${worst.variable} the length that the dispatch needs, or make the dispatch smaller.`;
  return [{ severity: 'warning', message, repair, place: worst.place }];
}

export function describeAdvice({ message, share }: Advice): string {
  return `${message} That wastes ${formatPercent(share)} of the kernel's cost.`;
}

export function describeDispatch(dispatch: DispatchProfile): {
  shape: string;
  counts: string;
  times?: string;
} {
  const { workgroups, workgroupsCounted, workgroupSize, subgroupSize, turns } = dispatch;
  const { bytesRead, bytesWritten, operationsPerByte, workgroupBytes } = dispatch;
  const { nanoseconds, bytesPerSecond = 0, shareOfCopy } = dispatch;
  const list = (...parts: (string | false)[]): string => parts.filter(Boolean).join(', ');
  return {
    shape: list(
      `${plural(workgroups, 'workgroup')} of ${workgroupSize.join('×')}`,
      workgroupsCounted < workgroups && `${formatCount(workgroupsCounted)} of them counted`,
      `subgroups of ${subgroupSize}`,
      turns !== 1 && `dispatched ${formatCount(turns)} times`,
    ),
    counts: list(
      `reads ${formatBytes(bytesRead)}`,
      `writes ${formatBytes(bytesWritten)}`,
      operationsPerByte !== undefined && `${formatRatio(operationsPerByte)} operations a byte`,
      `${workgroupBytes > 0 ? `${formatBytes(workgroupBytes)} of` : 'no'} workgroup memory`,
    ),
    times:
      nanoseconds === undefined
        ? undefined
        : list(
            `takes ${formatDuration(nanoseconds)}`,
            formatBandwidth(bytesPerSecond),
            shareOfCopy !== undefined && `${formatPercent(shareOfCopy)} of the copy kernel's`,
          ),
  };
}

/** What a reader must know, lest the figures be taken for more than they are. */
export function caveatsOf({ sample, measured, dispatches }: Profile): string[] {
  const copy = measured?.copyBytesPerSecond;
  const narrow = dispatches.find(({ workgroupSize, subgroupSize }) => volume(workgroupSize) < subgroupSize);
  return [
    `These are counts, not times: of the source as written, with ${SECTOR_BYTES}-byte sectors and ${BANKS} banks. Caches and the compiler are left out.`,
    sample &&
      `They are scaled up from a sample of the workgroups, drawn with seed ${sample.seed}.${sample.isLeading ? ' Where workgroups may wait for each other, the sample is the first ones.' : ''}`,
    sample?.lacksInputs &&
      'A later dispatch takes branches or addresses from data of which only the sample was written, so its counts may be off.',
    narrow &&
      `A workgroup of ${narrow.label} fills only ${volume(narrow.workgroupSize)} of a subgroup's ${narrow.subgroupSize} lanes.`,
    measured &&
      `The times were measured on ${measured.adapter}${copy ? `, where the copy kernel reaches ${formatBandwidth(copy)}` : ''}.`,
    dispatches.some(({ shareOfCopy = 0 }) => shareOfCopy > 1) &&
      'A share past 100% means that caches served some of the bytes.',
    dispatches.length > 0 &&
      dispatches.every(({ nanoseconds = Infinity }) => nanoseconds < BRIEF_NANOSECONDS) &&
      'A time this short is mostly that of the launch. For a bandwidth to rely on, profile a larger dispatch.',
  ].filter((caveat) => typeof caveat === 'string');
}

export interface Column {
  label: string;
  explanation: string;
  /** Orders the lines, the worst last. Zero where a line has nothing to show. */
  rank(line: LineProfile): number;
  text(line: LineProfile): string;
}

function counted(label: string, explanation: string, rank: Column['rank']): Column {
  return { label, explanation, rank, text: (line) => (rank(line) ? formatCount(rank(line)) : '') };
}

function against(
  label: string,
  explanation: string,
  pairOf: (line: LineProfile) => [number, number],
): Column {
  return {
    label,
    explanation,
    rank: (line) => pairOf(line)[0] && 1 + pairOf(line)[0] - pairOf(line)[1],
    text: (line) => (pairOf(line)[0] ? pairOf(line).map(formatCount).join(' / ') : ''),
  };
}

export const LINE_COLUMNS: Column[] = [
  {
    label: 'Cost',
    explanation: "Its share of the kernel's counts, each weighed by what it usually costs",
    rank: ({ share }) => share,
    text: ({ share }) => (share ? formatPercent(share) : ''),
  },
  counted('Runs', 'Times that a group of lanes ran it', ({ runs }) => runs),
  {
    label: 'Lanes',
    explanation: "The share of a subgroup's lanes that ran it",
    rank: ({ laneShare }) => 2 - laneShare,
    text: ({ laneShare }) => formatPercent(laneShare),
  },
  counted('Storage', 'Requests to storage buffers', ({ storage }) => storage.requests),
  against('Sectors / least', 'The sectors that they touched, against the fewest possible', ({ storage }) => [
    storage.sectors,
    storage.leastSectors,
  ]),
  counted('Workgroup', 'Requests to workgroup memory', ({ workgroup }) => workgroup.requests),
  against('Rounds / least', 'The rounds that they took, against the fewest possible', ({ workgroup }) => [
    workgroup.rounds,
    workgroup.leastRounds,
  ]),
  counted(
    'Collisions',
    'Atomic updates of a word that another lane updates at once',
    ({ atomics }) => atomics.collisions,
  ),
  counted('Barriers', 'Times that a subgroup arrived at a barrier', ({ barriers }) => barriers),
];

/** Those in which some line has something to show. */
export function columnsFor(lines: LineProfile[]): Column[] {
  return LINE_COLUMNS.filter((column) => lines.some((line) => column.rank(line) > 0));
}

export function formatBandwidth(bytesPerSecond: number): string {
  return `${formatRatio(bytesPerSecond / 1e9)} GB/s`;
}

function formatRatio(ratio: number): string {
  return formatCount(Number(ratio.toPrecision(3)));
}

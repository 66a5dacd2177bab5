// What idle lanes waste, and which branch idled them.
import { LazyMap } from '../reference/checks/lazy-map';
import { formatPercent } from '../wording';
import type { Waste } from './advice';
import { sumOf } from './lines';
import { COSTS } from './model';
import { describeLanes } from './patterns';
import type { Branch, Stretch } from './stretches';

/** A loop whose lanes leave at more points than this, on average, has uneven trips and not just a ragged end. */
const PARTINGS_OF_A_RAGGED_END = 2;

export function divergenceIn(stretches: Stretch[]): Waste[] {
  const culprits = new LazyMap((stretch: Stretch): Branch | undefined => {
    const { branches, entries } = stretch.scope;
    const earlier = branches.filter(({ form, before }) => form === 'loop' || before.number < stretch.number);
    return [...earlier, ...entries.flatMap((entry) => culprits.get(entry) ?? [])]
      .filter((branch) => partingsAt(branch) > 0)
      .reduce<Branch | undefined>(
        (most, next) => (most && partingsAt(most) >= partingsAt(next) ? most : next),
        undefined,
      );
  });
  const idled = new LazyMap<Branch, Stretch[]>(() => []);
  for (const stretch of stretches) {
    const culprit = stretch.example && culprits.get(stretch);
    if (culprit) idled.get(culprit).push(stretch);
  }
  return [...idled].flatMap(([branch, victims]) => wasteOf(branch, victims) ?? []);
}

/** How many times a group was parted there. */
function partingsAt({ before, arms: [accept, reject] }: Branch): number {
  return accept.runs + reject.runs - before.runs;
}

/** Of one run, what does not shrink with the lanes. Sectors do. */
function costOfRun({ operations, accesses }: Stretch): number {
  const rounds = accesses.filter(({ facts }) => facts.space === 'workgroup').length;
  return operations.length * COSTS.operation + accesses.length * COSTS.request + rounds * COSTS.round;
}

/** Whether it lies in a loop that `branch` is outside of. */
function loopsUnder({ scope }: Stretch, branch: Branch, seen = new Set<Stretch>(), loops = false): boolean {
  if (scope.branches.includes(branch)) return loops && branch.form !== 'loop';
  return scope.entries.some(
    (entry) => !seen.has(entry) && loopsUnder(entry, branch, seen.add(entry), loops || scope.isLoop),
  );
}

/**
 * Lanes beside an unbroken run are idle for want of work, as at the end of an array or the top of a tree, and
 * no regrouping would help. They count only if they have work of their own, or watch one lane run a loop.
 */
function wasteOf(branch: Branch, victims: Stretch[]): Waste | undefined {
  const { site, form, entry } = branch;
  if (!site?.place) return undefined;
  const haveWork = form === 'fork' || (entry && partingsAt(branch) > PARTINGS_OF_A_RAGGED_END * entry.runs);
  const wastedIn = (stretch: Stretch): number => {
    const { between, beside, besideOne } = stretch.idle;
    const idle =
      between + (haveWork ? beside : 0) + (haveWork || loopsUnder(stretch, branch) ? besideOne : 0);
    return idle * costOfRun(stretch);
  };
  const cost = sumOf(victims, wastedIn);
  const worst = victims.reduce((most, next) => (wastedIn(next) > wastedIn(most) ? next : most));
  const idle = formatPercent(sumOf(Object.values(worst.idle), (part) => part) / worst.runs);
  const found = { kind: 'divergence', place: site.place, cost } as const;

  if (worst.lanes === worst.runs && worst.idle.between === 0)
    return {
      ...found,
      message: 'One lane does the work here, while the rest of its subgroup is idle.',
      repair:
        'Share the work among the lanes, and combine their results with a subgroup operation or a tree.',
    };
  if (form === 'loop')
    return {
      ...found,
      message: `The lanes of a subgroup leave this loop after different numbers of trips, and wait for the last: ${idle} of them are idle in it.`,
      repair: 'Give the lanes of a subgroup similar amounts of work, or let them share each long task.',
    };
  const sides = form === 'fork' ? 'and the sides run one after the other' : 'and the others wait';
  return {
    ...found,
    message: `This branch sends ${describeLanes(worst.example ?? [])} of a subgroup one way, ${sides}: ${idle} of the lanes are idle there.`,
    repair:
      'Let whole subgroups go the same way: branch on something that neighbouring lanes share, or sort the work so that the active lanes lie side by side.',
  };
}

import { readPrograms } from '../backend/programs';
import { sameBytes } from '../data/scalars';
import { adding, type CaseEvidence, concludeCase } from '../judge/evidence';
import type { Kernel } from '../kernel/kernel';
import { type SweepPoint, sweepPointsOf } from '../kernel/sweeps';
import { type Problem, refuse, unlessRefused } from '../problem';
import { isGap } from '../record/coverage';
import { hashesOf } from '../record/large-outputs';
import type { CaseResult, Sweep } from '../record/record';
import { fastestOf, shownPointOf } from '../present/sweep';
import { volume } from '../schema';
import { isBad } from '../verdict';

/**
 * Runs a kernel at each value that its benchmark sweeps, or with none, once. The result is that of the fastest
 * value, unless one went wrong.
 */
export async function acrossSweep(
  kernel: Kernel,
  run: (kernel: Kernel) => Promise<CaseEvidence>,
): Promise<CaseEvidence> {
  const wanted = sweepPointsOf(kernel.setup);
  if (wanted.length === 0) return run(kernel);
  const [{ name }] = wanted;
  if (kernel.setup.benchmark?.sweep?.define !== undefined && isSameSource(kernel, wanted))
    refuse(
      `The source is the same for every value of ${name}. It has no such override, and either does not use that define or sets it itself.`,
      { setupPath: ['benchmark', 'sweep', 'define'] },
    );

  const points: Sweep['points'] = [];
  const gaps: Problem[] = [];
  let first: CaseResult | undefined;
  let shown: CaseEvidence | undefined;
  let isUneven = false;
  for (const { value, setup } of wanted) {
    const evidence = await run({ ...kernel, setup });
    const result = concludeCase(evidence);
    gaps.push(...evidence.problems.filter(isGap));
    const { verdict, summary, timing, output } = result;
    points.push({ value, verdict, summary, timing, outputHashes: output && (await hashesOf(output)) });
    if (shownPointOf(points) === points.at(-1)) shown = evidence;
    if (!isBad(verdict) && output) isUneven ||= didOtherWork((first ??= result), result);
    // After a hang, each further value would only wait out the deadline.
    if (result.problems.some(({ kind }) => kind === 'device-lost')) break;
  }
  if (!shown) throw new Error('A sweep has at least one value');
  const sweep = { override: name, points, ...(isUneven && { isUneven }) };
  const own = shownPointOf(points);
  const fastest = fastestOf(sweep);
  const winners = fastest && points.length > 1 ? [`${name}=${fastest.value} is the fastest.`] : [];
  const ofOthers = gaps.filter((gap) => !shown.problems.includes(gap));
  return adding(shown, {
    kernel,
    sweep,
    problems: [...ofOthers, ...(isUneven ? [describeUnevenWork(name)] : [])],
    remarks: [`That is with ${name}=${own.value}.`, ...winners],
  });
}

/** A loop that strides by the size of the dispatch does the same work with any number of invocations. */
function didOtherWork(...results: [CaseResult, CaseResult]): boolean {
  if (results.every(({ verdict }) => verdict === 'pass')) return false;
  const [one, other] = results.map(({ output: { passes = [], buffers = [] } = {} }) => ({
    workgroups: passes.map(({ dispatch }) => dispatch).join(),
    sizes: passes.map(({ workgroupSize }) => volume(workgroupSize)).join(),
    written: buffers.flatMap(({ after }) => after ?? []),
  }));
  const isSameOutput = one.written.every((bytes, index) => sameBytes(bytes, other.written[index] ?? bytes));
  return one.workgroups === other.workgroups && one.sizes !== other.sizes && !isSameOutput;
}

function describeUnevenWork(name: string): Problem {
  return {
    severity: 'warning',
    kind: 'uneven-sweep',
    message: `The values of ${name} run different numbers of invocations and write different outputs, so their times cannot be ranked. To hold the work equal, give "elements" and leave "dispatch" out: each value then gets as many workgroups as it needs.`,
  };
}

/** Any name is a valid define, so a misspelt one would time one kernel many times. */
function isSameSource(kernel: Kernel, points: SweepPoint[]): boolean {
  const textOf = ({ setup }: SweepPoint): string =>
    Array.from(readPrograms({ ...kernel, setup }).values(), ({ source }) => source.text).join();
  const others = points.filter(({ value }) => value !== points[0].value);
  // If a source is refused, its own run will report it.
  const isSame = unlessRefused(() => others.every((point) => textOf(point) === textOf(points[0])));
  return others.length > 0 && isSame === true;
}

// Decides which case of one run is which case of another.
import { groupBy } from '../../collections';
import { describeShortfall } from '../../judge/run-verdict';
import { keysOfTest, type TestRef, variantOf, withoutVariant } from '../../record/identity';
import type { Change } from './changes';
import type { KeptCase, Run } from '../history';

export interface Pair {
  id: string;
  old?: KeptCase;
  current?: KeptCase;
  /** It is given where the two cases alone do not decide it. */
  change?: Change;
  /** The two are different tests, which are only set side by side. */
  areDifferent?: boolean;
  /** A file that ran alone is not held to the verdict of its namesake. */
  isExempt?: boolean;
}

type Partners = [old: KeptCase, current: KeptCase];

/** Two lone cases are a pair whatever they are called. A test that ran alone says nothing of the rest of a suite. */
export function pairsOf(earlier: Run, later: Run): Pair[] {
  const isAlone = isOfOneTest(earlier) || isOfOneTest(later);
  const pairOf = ([old, current]: Partners): Pair => {
    // The error of a whole file is listed under each test that it stands for.
    const pair = { id: standsFor(current, old) ? old.id : current.id, old, current };
    return areNamesakes(old, current, isAlone) ? { ...pair, change: 'unrelated', isExempt: isAlone } : pair;
  };
  const partners = partnersOf(earlier.cases, later.cases, isAlone ? nameOf : ({ id }): string => id);
  if (partners.length === 0 && earlier.cases.length === 1 && later.cases.length === 1) {
    const [old] = earlier.cases;
    const [current] = later.cases;
    return [{ ...pairOf([old, current]), areDifferent: true }];
  }
  if (isAlone && partners.length > 0) return partners.map(pairOf);

  const paired = new Set(partners.flat());
  const restOf = ({ cases }: Run): KeptCase[] => cases.filter((entry) => !paired.has(entry));
  return [
    ...partners.map(pairOf),
    ...restOf(earlier).map((old) => ({ id: old.id, old, change: missingFrom(later, earlier) })),
    ...restOf(later).map((current) => ({ id: current.id, current, change: missingFrom(earlier, later) })),
  ];
}

/** A run that stopped early, or set out to do only a part, has not lost the cases that only `other` has. */
function missingFrom({ planned, cases, options }: Run, other: Run): Change | undefined {
  const { index, count } = other.options?.shard ?? {};
  const isOtherShard = options?.shard && (options.shard.index !== index || options.shard.count !== count);
  const isPart = describeShortfall(planned, cases.length) ?? options?.isPartial ?? isOtherShard;
  return isPart ? 'unreached' : undefined;
}

/** Such a run is titled after its case, where a folder's is titled after the folder. */
function isOfOneTest({ title, cases }: Run): boolean {
  return cases.length === 1 && title.endsWith(cases[0].id);
}

/** Pairs by identity, and what is left by a label, if no other case of either run has that label. */
function partnersOf(before: KeptCase[], after: KeptCase[], labelOf: (test: TestRef) => string): Partners[] {
  const shared = new Set(
    [before, after].flatMap((cases) =>
      [...groupBy(cases, labelOf)].flatMap(([label, { length }]) => (length > 1 ? label : [])),
    ),
  );
  const labelsOf = (test: TestRef): string[] => [labelOf(test)].filter((label) => !shared.has(label));
  const partners = new Map<KeptCase, KeptCase>();
  const unpaired = new Set(after);
  for (const keysOf of [keysOfTest, labelsOf]) {
    const byKey = new Map(
      [...unpaired].flatMap((entry) => keysOf(entry).map((key) => [key, entry] as const)),
    );
    for (const old of before.filter((entry) => !partners.has(entry))) {
      const current = keysOf(old)
        .map((key) => byKey.get(key))
        .find((entry) => entry && unpaired.delete(entry));
      if (current) partners.set(old, current);
    }
  }
  const olds = before.filter((entry) => !partners.has(entry));
  const currents = [...unpaired];
  return [
    ...partners,
    ...withFileErrors(olds, currents),
    ...withFileErrors(currents, olds).map(([current, old]): Partners => [old, current]),
  ];
}

/** Pairs each of `tests` with the error of its whole file, if `others` has one. */
function withFileErrors(tests: KeptCase[], others: KeptCase[]): Partners[] {
  const keysOf = ({ id, identity }: TestRef): string[] => {
    const file = withoutVariant(id);
    return [...keysOfTest({ id: file, identity }), file];
  };
  const errors = new Map(
    others.filter(isFileError).flatMap((error) => keysOf(error).map((key) => [key, error] as const)),
  );
  return tests.flatMap((test): Partners[] => {
    const [error] = keysOf(test).flatMap((key) => errors.get(key) ?? []);
    return error && standsFor(error, test) ? [[test, error]] : [];
  });
}

/** A setup that cannot be read gives one error, in place of all the combinations of its sweep. */
function standsFor(error: KeptCase, test: KeptCase): boolean {
  return isFileError(error) && variantOf(test.id) !== '';
}

function isFileError({ id, verdict }: KeptCase): boolean {
  return verdict === 'error' && variantOf(id) === '';
}

/**
 * Whether two cases are different files that only share a name. Outside a project, a second copy of a folder
 * cannot be told from another folder, and taking it for one would hide its regressions.
 */
function areNamesakes(old: KeptCase, current: KeptCase, isAlone: boolean): boolean {
  if (!old.identity || !current.identity || old.kernelHash === current.kernelHash) return false;
  if (keysOfTest(old).some((key) => keysOfTest(current).includes(key))) return false;
  const areInProjects = Boolean(old.identity.inProject && current.identity.inProject);
  return (isAlone || areInProjects) && nameOf(old) === nameOf(current);
}

/** A file's id without its folders. */
function nameOf({ id }: TestRef): string {
  return withoutVariant(id).replace(/^.*\/(?=[^/]*\.w[ge]sl$)/is, '') + variantOf(id);
}

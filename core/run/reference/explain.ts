// Looks for the rule of WGSL that lets a GPU's values differ from the reference's.
import type { Scalars } from '../../data/scalars';
import { isError, type Place } from '../../problem';
import type { Finding } from '../../reference/checks/findings';
import { Leeway, type LeewayKind } from '../../reference/checks/leeway';
import { IS_DIVERGED, subgroupWatch } from '../../reference/checks/subgroup-watch';
import { isWithin } from './agreement';
import { hasSubgroupOperations } from './prepare';
import type { Trial } from './trial';

export interface Difference {
  buffer: string;
  actual: Scalars;
  expected: Scalars;
  scalars: number[];
}

export interface Excuse extends Difference {
  kind: LeewayKind | 'float-error' | 'undefined-result';
  /** Completes "They differ, as ...". */
  reason: string;
  place?: Place;
}

export interface Explanation {
  excuses: Excuse[];
  unexplained: Difference[];
  findings: Finding[];
}

const REASONS: Record<LeewayKind, (text: string) => string> = {
  'atomic-order': (text) =>
    `they depend on the order in which invocations reach ${text}, which a GPU may choose`,
  'float-decision': (text) => `the float error that WGSL allows is enough to change ${text}`,
  grouping: (text) =>
    `${text} runs where control flow has diverged, and there WGSL does not say which lanes take part`,
};

const FAULTS: Partial<Record<Finding['kind'], string>> = {
  'data-race': 'has a data race',
  'out-of-bounds': 'goes out of bounds',
  'inactive-lane': 'uses a value from an inactive lane',
};

export async function explain(trial: Trial, differences: Difference[]): Promise<Explanation> {
  const excuses: Excuse[] = [];
  let unexplained = differences;

  function excuse(find: (difference: Difference) => Excuse | undefined): void {
    unexplained = unexplained.flatMap((difference) => {
      const found = find(difference);
      if (!found?.scalars.length) return difference;
      excuses.push(found);
      const covered = new Set(found.scalars);
      const scalars = difference.scalars.filter((scalar) => !covered.has(scalar));
      return scalars.length > 0 ? { ...difference, scalars } : [];
    });
  }

  function excuseBy(leeway: Leeway): void {
    excuse((difference) => {
      const choice = leeway.choiceBehind(difference.buffer);
      if (!choice) return undefined;
      const { kind, site } = choice;
      return { ...difference, kind, reason: REASONS[kind](`\`${site.text}\``), place: site.place };
    });
  }

  const { findings, leeway: contention } = await trial.check();
  const fault = findings.find((finding) => isError(finding) && FAULTS[finding.kind]);
  if (fault) {
    const reason = `the kernel ${FAULTS[fault.kind]}, and so has no defined result`;
    excuse((difference) => ({ ...difference, kind: 'undefined-result', reason, place: fault.place }));
  }
  excuseBy(contention);

  const floats = unexplained.length > 0 ? await trial.boundFloatError() : undefined;
  excuse(({ scalars, ...rest }) => ({
    ...rest,
    kind: 'float-error',
    reason: 'float error builds up, and they are within what WGSL allows for the operations that made them',
    scalars: scalars.filter((scalar) => {
      const bound = floats?.bounds.boundAt(rest.buffer, rest.expected.offsetAt(scalar)) ?? 0;
      return isWithin(bound, rest.actual.get(scalar), rest.expected.get(scalar));
    }),
  }));

  if (unexplained.length > 0 && hasSubgroupOperations(trial.plan)) {
    const divergence = new Leeway(trial.plan);
    await trial.under({ rejoinsLate: true }).attempt(subgroupWatch(divergence, IS_DIVERGED));
    excuseBy(divergence);
  }
  if (floats) excuseBy(floats.leeway);
  return { excuses, unexplained, findings };
}

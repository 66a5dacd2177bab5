// Looks for the rule of WGSL that lets a GPU's values differ from the reference's.
import type { Scalars } from '../data/scalars';
import { isError, type Place } from '../problem';
import type { ExcuseKind, LeewayKind } from '../problem-kinds';
import type { Finding } from '../reference/checks/findings';
import type { FloatError } from '../reference/checks/float-error';
import { Leeway } from '../reference/checks/leeway';
import { IS_DIVERGED, numberingWatch, subgroupWatch } from '../reference/checks/subgroup-watch';
import { isWithin } from './agreement';
import { hasSubgroupOperations } from '../backend/prepare';
import type { Trial } from './trial';

export interface Difference {
  buffer: string;
  actual: Scalars;
  expected: Scalars;
  scalars: number[];
}

export function isDifferent({ scalars }: Difference): boolean {
  return scalars.length > 0;
}

export interface Excuse extends Difference {
  kind: ExcuseKind;
  /** Why the values may differ, as a clause. */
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
  'subgroup-numbering': () => 'they depend on subgroup_id, and a GPU may number its subgroups in any order',
};

const FAULTS: Partial<Record<Finding['kind'], string>> = {
  'data-race': 'has a data race',
  'out-of-bounds': 'goes out of bounds',
  'inactive-lane': 'uses a value from an inactive lane',
};

/** Tries the reasons in turn, each with a run of its own, until no difference is left. */
export async function explain(trial: Trial, differences: Difference[]): Promise<Explanation> {
  const numbering = new Leeway(trial.plan);
  const { findings, leeway: contention } = await trial.check(numberingWatch(numbering));
  const inquiry = new Inquiry(differences, findings);
  inquiry.excuseByFault();
  inquiry.excuseByChoice(contention);
  if (inquiry.unexplained.length === 0) return inquiry;

  const floats = await trial.boundFloatError();
  inquiry.excuseByFloatError(floats.bounds);
  if (inquiry.unexplained.length > 0 && hasSubgroupOperations(trial.plan)) {
    const divergence = new Leeway(trial.plan);
    await trial.under({ rejoinsLate: true }).attempt(subgroupWatch(divergence, IS_DIVERGED));
    inquiry.excuseByChoice(divergence);
  }
  inquiry.excuseByChoice(floats.leeway);
  inquiry.excuseByChoice(numbering);
  return inquiry;
}

class Inquiry implements Explanation {
  readonly excuses: Excuse[] = [];

  constructor(
    public unexplained: Difference[],
    readonly findings: Finding[],
  ) {}

  /** After a dynamic error, WGSL promises nothing of any value. */
  excuseByFault(): void {
    const fault = this.findings.find((finding) => isError(finding) && FAULTS[finding.kind]);
    if (!fault) return;
    const reason = `the kernel ${FAULTS[fault.kind]}, and so has no defined result`;
    for (const difference of this.unexplained)
      this.excuses.push({ ...difference, kind: 'undefined-result', reason, place: fault.place });
    this.unexplained = [];
  }

  /** A choice excuses the whole of each buffer that it can reach. */
  excuseByChoice(leeway: Leeway): void {
    this.unexplained = this.unexplained.filter((difference) => {
      const choice = leeway.choiceBehind(difference.buffer);
      if (!choice) return true;
      const { kind, site } = choice;
      this.excuses.push({
        ...difference,
        kind,
        reason: REASONS[kind](`\`${site.text}\``),
        place: site.place,
      });
      return false;
    });
  }

  excuseByFloatError(bounds: FloatError): void {
    const reason = 'they are within the float error that WGSL allows the operations that made them';
    this.unexplained = this.unexplained.flatMap((difference) => {
      const { buffer, actual, expected } = difference;
      const [within, past]: number[][] = [[], []];
      for (const scalar of difference.scalars) {
        const bound = bounds.boundAt(buffer, expected.offsetAt(scalar));
        (isWithin(bound, actual.get(scalar), expected.get(scalar)) ? within : past).push(scalar);
      }
      if (within.length > 0)
        this.excuses.push({ ...difference, scalars: within, kind: 'float-error', reason });
      return past.length > 0 ? { ...difference, scalars: past } : [];
    });
  }
}

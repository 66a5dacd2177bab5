import type { Plan } from '../../kernel/plan';
import { flowsOf } from '../../kernel/schedule';
import type { LeewayKind } from '../../problem-kinds';
import { type Holder, influenceOf } from '../influence';
import type { Site, Unit } from '../ir';
import { LazyMap } from './lazy-map';

export interface Choice {
  kind: LeewayKind;
  site: Site;
  /** What could have come out otherwise. */
  holders: Set<Holder>;
}

/** The places in a run at which WGSL would have let a GPU do otherwise than the reference did. */
export class Leeway {
  private readonly choices: Choice[] = [];
  private readonly units: Unit[] = [];
  private readonly influences = new LazyMap(({ holders }: Choice) =>
    influenceOf([...holders], this.units, flowsOf(this.plan)),
  );

  constructor(private readonly plan: Plan) {}

  /** The observer that notes choices calls this for each pass. */
  attach(unit: Unit): void {
    this.units.push(unit);
  }

  /** After the run: the first choice that can have had a bearing on a buffer. */
  choiceBehind(buffer: string): Choice | undefined {
    return this.choices.find((choice) => this.influences.get(choice).has(buffer));
  }

  note(kind: LeewayKind, site: Site, holder: Holder): void {
    const known = this.choices.find((choice) => choice.site === site && choice.kind === kind);
    if (known) known.holders.add(holder);
    else this.choices.push({ kind, site, holders: new Set([holder]) });
  }

  /** A hook that notes a choice the first time that it runs. */
  noter(kind: LeewayKind, site: Site, holder: Holder): () => void {
    let isNoted = false;
    return () => {
      if (!isNoted) this.note(kind, site, holder);
      isNoted = true;
    };
  }
}

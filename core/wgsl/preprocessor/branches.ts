import { type Place, refuse } from '../../problem';

interface Branch {
  place: Place;
  isLive: boolean;
  /** An earlier branch was taken, or the whole #if lies in a dead one. */
  isSettled: boolean;
  hasElse: boolean;
}

/** The open #if directives of one file. A condition is evaluated only where it matters. */
export class Branches {
  private readonly open: Branch[] = [];

  get isLive(): boolean {
    return this.open.at(-1)?.isLive ?? true;
  }

  begin(place: Place, holds: () => boolean): void {
    const isLive = this.isLive && holds();
    this.open.push({ place, isLive, isSettled: isLive || !this.isLive, hasElse: false });
  }

  /** Without a condition, it is the #else. */
  alternate(place: Place, holds?: () => boolean): void {
    const branch = this.open.at(-1) ?? refuse('This has no #if before it.', { place });
    if (branch.hasElse) refuse(`The #if of line ${branch.place.line} has had its #else.`, { place });
    branch.hasElse = !holds;
    branch.isLive = !branch.isSettled && (holds?.() ?? true);
    branch.isSettled ||= branch.isLive;
  }

  end(place: Place): void {
    if (!this.open.pop()) refuse('This #endif has no #if before it.', { place });
  }

  requireClosed(): void {
    for (const { place } of this.open) refuse('This has no #endif.', { place });
  }
}

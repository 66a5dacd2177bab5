import type { Instrument } from '../instrument';
import type { Workgroup } from '../runtime/workgroup';
import { insertAfterEach } from '../walk';
import type { Leeway } from './leeway';

type Test = (workgroup: Workgroup, localIndex: number) => boolean;

// These two need a run that `rejoinsLate`.

/** WGSL does not say which lanes are with this one. */
export const IS_DIVERGED: Test = ({ groups }, localIndex) => !groups.isWhole(localIndex);

/** It is without some lane that maximal reconvergence would have put with it. */
export const IS_REGROUPED: Test = ({ groups, seating, collectives }, localIndex) =>
  !groups.isWhole(localIndex) &&
  seating.subgroups[seating.subgroupOf[localIndex]].some(
    (other) => collectives.tookPart(other) && groups.leaderOf[other] !== groups.leaderOf[localIndex],
  );

/** Notes the subgroup operations at which some invocation passes a test. */
export function subgroupWatch(leeway: Leeway, test: Test = () => true): Instrument {
  return {
    attach(unit, workgroup): void {
      leeway.attach(unit);
      insertAfterEach(unit, (instruction) => {
        if (instruction.op !== 'collective') return [];
        let isNoted = false;
        const call = (localIndex: number): void => {
          if (isNoted || !test(workgroup, localIndex)) return;
          isNoted = true;
          leeway.note('grouping', instruction.site, instruction.target);
        };
        return [{ op: 'hook', call, operands: [] }];
      });
    },
  };
}

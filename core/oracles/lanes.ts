import { type LaneMap, SUBGROUP_SIZES } from '../trace/lane-map';

export function isLegalSubgroupSize(size: number): boolean {
  return SUBGROUP_SIZES.some((legal) => legal === size);
}

export function describeLaneFault(lanes: LaneMap | undefined): string {
  return lanes
    ? `The kernel reported a subgroup size of ${lanes.subgroupSize}. WGSL allows powers of two from 4 to 128.`
    : 'The invocations did not all record one subgroup size and a lane of their own.';
}

import { type Bytes, bytesSchema, z } from '../schema';
import { bytesOf, wordsOf } from '../data/scalars';

/**
 * Which invocations shared a subgroup, as a shader reported it. WGSL defines no relation between
 * `local_invocation_index` and lanes, and it may differ between workgroups.
 */
export const laneMapSchema = z.object({
  subgroupSize: z.number(),
  /** The distinct arrangements seen: for each subgroup, the local index in each lane, or -1 for none. */
  arrangements: z.array(z.array(z.array(z.number()))),
  /** A 32-bit index into `arrangements` for each workgroup, from the first to the last one recorded. */
  workgroups: bytesSchema,
});
export type LaneMap = z.infer<typeof laneMapSchema>;
export type Arrangement = LaneMap['arrangements'][number];

export const SUBGROUP_SIZES = [4, 8, 16, 32, 64, 128] as const;
export const MISSING_LANE = -1;

/** One invocation's report. `leader` is the least local index of its subgroup. Matches `lanes.wgsl`. */
export function laneWord(lane: number, subgroupSize: number, leader: number): number {
  return (lane | (subgroupSize << 8) | (leader << 16)) >>> 0;
}

/** Decodes one `laneWord` for each invocation. Returns undefined if the reports contradict each other. */
export function decodeLaneMap(words: Uint32Array, invocationsPerWorkgroup: number): LaneMap | undefined {
  const subgroupSize = (words[0] >>> 8) & 0xff;
  if (subgroupSize === 0) return undefined;
  const workgroups = new Uint32Array(Math.floor(words.length / invocationsPerWorkgroup));
  const arrangements: Arrangement[] = [];
  const indexByReports = new Map<string, number>();

  for (let workgroup = 0; workgroup < workgroups.length; workgroup++) {
    const start = workgroup * invocationsPerWorkgroup;
    if (workgroup > 0 && repeatsPrevious(words, start, invocationsPerWorkgroup)) {
      workgroups[workgroup] = workgroups[workgroup - 1];
      continue;
    }
    const reports = words.subarray(start, start + invocationsPerWorkgroup);
    const key = reports.join();
    let index = indexByReports.get(key);
    if (index === undefined) {
      const arrangement = arrange(reports, subgroupSize);
      if (!arrangement) return undefined;
      index = arrangements.push(arrangement) - 1;
      indexByReports.set(key, index);
    }
    workgroups[workgroup] = index;
  }
  return { subgroupSize, arrangements, workgroups: bytesOf(workgroups) };
}

function repeatsPrevious(words: Uint32Array, start: number, length: number): boolean {
  for (let at = start; at < start + length; at++) if (words[at] !== words[at - length]) return false;
  return true;
}

function arrange(reports: Uint32Array, subgroupSize: number): Arrangement | undefined {
  const byLeader = new Map<number, number[]>();
  for (const [localIndex, word] of reports.entries()) {
    const lane = word & 0xff;
    const size = (word >>> 8) & 0xff;
    const leader = word >>> 16;
    const lanes = byLeader.get(leader) ?? new Array<number>(subgroupSize).fill(MISSING_LANE);
    if (size !== subgroupSize || lanes[lane] !== MISSING_LANE) return undefined;
    lanes[lane] = localIndex;
    byLeader.set(leader, lanes);
  }
  return [...byLeader.values()];
}

const indexCache = new WeakMap<Bytes, Uint32Array>();

/** Returns undefined for a workgroup past those that were recorded. */
export function arrangementOf(map: LaneMap, workgroup: number): Arrangement | undefined {
  const indices = indexCache.get(map.workgroups) ?? wordsOf(map.workgroups);
  indexCache.set(map.workgroups, indices);
  return workgroup < indices.length ? map.arrangements[indices[workgroup]] : undefined;
}

export function laneOf(
  map: LaneMap,
  workgroup: number,
  localIndex: number,
): { subgroup: number; lane: number } | undefined {
  const arrangement = arrangementOf(map, workgroup) ?? [];
  const subgroup = arrangement.findIndex((lanes) => lanes.includes(localIndex));
  return subgroup < 0 ? undefined : { subgroup, lane: arrangement[subgroup].indexOf(localIndex) };
}

/** Whether every subgroup is a run of consecutive invocations, as most code quietly assumes. */
export function isLinear({ arrangements, subgroupSize }: LaneMap): boolean {
  return arrangements.every((subgroups) =>
    subgroups.every((lanes, subgroup) =>
      lanes.every((local, lane) => local === MISSING_LANE || local === subgroup * subgroupSize + lane),
    ),
  );
}

export function nameSizes(sizes: number[]): string {
  return `subgroup ${sizes.length === 1 ? 'size' : 'sizes'} ${sizes.toSorted((a, b) => a - b).join(', ')}`;
}

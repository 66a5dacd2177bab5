import { bytesOf } from '../../data/scalars';
import { rewriteForTrace } from '../../instrument/debug/tracing';
import type { Kernel } from '../../kernel/kernel';
import type { Plan } from '../../kernel/plan';
import { refuse } from '../../problem';
import { volume } from '../../schema';
import type { Trace, TraceRequest } from '../../trace/format';
import { arrangementOf } from '../../trace/lane-map';
import { plural } from '../../wording';
import type { DebugRun, Device } from './device';

export const DEFAULT_LOG_BYTES = 2 ** 27;
/** Most logs fit this. One that does not says how much it needs, and runs again without compiling anew. */
const FIRST_LOG_BYTES = 2 ** 20;
/** A region's length, and the word that takes its overflow. */
const REGION_OVERHEAD = 2;
/** Of a larger dispatch, the reference runs just the traced workgroup. */
const MOST_REFERENCE_INVOCATIONS = 2 ** 18;

function requireInPlan({ passes, rounds }: Plan, { pass, turn, workgroup }: TraceRequest): void {
  const { label, dispatch, repeat } =
    passes.at(pass) ?? refuse(`There is no pass ${pass + 1}: the setup has ${passes.length}.`);
  if (workgroup >= volume(dispatch))
    refuse(
      `${label} has ${plural(volume(dispatch), 'workgroup')}, numbered from 0, so there is no workgroup ${workgroup}.`,
    );
  if (turn >= rounds * repeat)
    refuse(`${label} is dispatched ${plural(rounds * repeat, 'time')}, so there is no turn ${turn + 1}.`);
}

/** The run is absent if only the traced workgroup ran. */
export async function recordTrace(
  device: Device,
  kernel: Kernel,
  request: TraceRequest,
): Promise<{ trace: Trace; run?: DebugRun }> {
  const whole = device.plan(kernel);
  requireInPlan(whole, request);
  const { workgroupSize, dispatch } = whole.passes[request.pass];
  const invocations = volume(workgroupSize);
  const isAlone =
    device.on === 'reference' &&
    request.turn === 0 &&
    invocations * volume(dispatch) > MOST_REFERENCE_INVOCATIONS;
  const plan = isAlone
    ? {
        ...whole,
        rounds: 1,
        passes: [...whole.passes.slice(0, request.pass), { ...whole.passes[request.pass], repeat: 1 }],
      }
    : whole;
  const { logged, tables } = rewriteForTrace(plan, request, { hasSubgroups: device.hasSubgroups, isAlone });

  const regionOf = (bytes: number): number =>
    Math.max(Math.floor(bytes / 4 / invocations) - 1, REGION_OVERHEAD + 1);
  const largest = regionOf(Math.min(request.logBytes ?? DEFAULT_LOG_BYTES, device.mostLogBytes));
  const attempt = async (
    region: number,
  ): Promise<{ run: DebugRun; logs: Uint32Array[]; needed: number[] }> => {
    const run = await device.run(kernel, logged.within(plan, region * invocations));
    const { words } = logged.logIn(run.memory);
    const needed = Array.from({ length: invocations }, (_, invocation) => words[invocation * region]);
    const logs = needed.map((length, invocation) =>
      words.subarray(invocation * region + 1).subarray(0, Math.min(length, region - REGION_OVERHEAD)),
    );
    return { run, logs, needed };
  };
  const smallest = Math.min(regionOf(FIRST_LOG_BYTES), largest);
  const first = await attempt(smallest);
  // A little more than was needed, as a kernel that waits for others takes longer at times.
  const wanted = Math.max(...first.needed) + REGION_OVERHEAD;
  const { run, logs, needed } =
    wanted > smallest && smallest < largest
      ? await attempt(Math.min(Math.ceil(1.1 * wanted), largest))
      : first;

  const log = new Uint32Array(logs.reduce((total, { length }) => total + length, 0));
  logs.reduce((offset, each) => (log.set(each, offset), offset + each.length), 0);
  const lanes = device.hasSubgroups ? run.lanes[request.pass] : undefined;
  if (device.hasSubgroups && !lanes)
    refuse('The lanes of this workgroup could not be recorded, so its ballots cannot be read.');
  const subgroups = lanes && (arrangementOf(lanes, request.workgroup) ?? lanes.arrangements[0]);
  const lengths = logs.map(({ length }) => length);
  const trace = {
    on: device.on,
    request,
    workgroupSize,
    dispatch,
    subgroups,
    ...tables,
    log: bytesOf(log),
    lengths,
    needed,
  };
  return { trace, run: isAlone ? undefined : run };
}

// Traces one workgroup of a finished run, and adds the traces and their findings to its result.
import { sameBytes } from '../data/scalars';
import { idlePrints } from '../instrument/print-comments';
import type { Kernel } from '../kernel/kernel';
import { findWrongResult } from '../oracles/traced-operations';
import { isError, type Problem, ProblemError, refuse } from '../problem';
import { caveatOf } from '../present/trace-of-write';
import { TraceComparison } from '../trace/differences';
import { isCutOff, type Trace, type TraceRequest } from '../trace/format';
import { Timeline } from '../trace/timeline';
import { visitsTo } from '../trace/visits';
import { adding, type CaseEvidence } from '../judge/evidence';
import { formatBytes, unknownName } from '../wording';
import type { Output } from '../record/record';
import type { Tracing } from '../record/request';
import { isMeasured, type Setup } from '../kernel/setup';
import type { Triple } from '../schema';
import { flatIndexOf } from '../trace/invocations';
import type { Backend, DebugRun } from '../backend/backend';
import { imitationOf } from '../backend/reference-backend';
import { findWriters } from './find-writer';
import { recordTrace } from './record-trace';

interface TraceOptions {
  withReference?: boolean;
  /** The trace is what the run is for, so without one the run is an error. */
  isRequired?: boolean;
  signal?: AbortSignal;
}

/**
 * `result` is that of the untouched source, on `backend`. That it has ended is what makes a
 * trace safe to take. Whatever stops the trace becomes a problem of the kind `not-traced`.
 */
export async function addTraces(
  result: CaseEvidence,
  backend: Backend,
  tracing: Tracing,
  { withReference, isRequired, signal }: TraceOptions = {},
): Promise<CaseEvidence> {
  const { writerOf, light, lines, logBytes } = tracing;
  const { kernel, output } = result;
  if (!output) return result;
  const traces: Trace[] = [];
  const problems: Problem[] = [];
  try {
    if (lines && !Object.hasOwn(kernel.sources, lines.file))
      refuse(unknownName('source', lines.file, Object.keys(kernel.sources)));
    const { where, writers } =
      writerOf === undefined
        ? { where: workgroupOf(tracing, output, kernel.setup) }
        : await findWriters(backend, kernel, output, writerOf);
    const request = { ...where, light, lines, logBytes };
    const { trace, run } = await recordWithPrints(backend, kernel, request, output);
    traces.push({ ...trace, writers });
    problems.push(
      ...describeCutOff(trace),
      ...describeOtherExecution(traces[0]),
      ...describeChangedOutput(result, run),
    );
    if (backend.on === 'gpu' && withReference) {
      const imitation = imitationOf(backend, run?.lanes ?? [], signal);
      traces.push((await recordWithPrints(imitation, kernel, request, output)).trace);
    }
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const { message, kind, place } = error.problems.find(isError) ?? error.problems[0];
    const opening = traces.length > 0 ? 'The reference has no trace to set beside it.' : 'There is no trace.';
    problems.push({
      severity: isRequired && traces.length === 0 ? 'error' : 'warning',
      kind: kind === 'no-binding' ? kind : 'not-traced',
      message: `${opening} ${message}`,
      place,
    });
  }

  if (traces.length === 0) return adding(result, { problems, refusal: problems.find(isError) });
  const finding = judgeTraces(traces);
  return adding(result, {
    traces,
    problems: [...(finding ? [finding] : []), ...problems],
    comparisons: finding?.severity === 'warning' ? [{ outcome: 'allowed', summary: finding.message }] : [],
  });
}

/** Records a trace with a step at each print and assert, so that a printed row can link to it. */
async function recordWithPrints(
  backend: Backend,
  kernel: Kernel,
  request: TraceRequest,
  { passes }: Output,
): ReturnType<typeof recordTrace> {
  const { sources, comments } = idlePrints(kernel.sources);
  const { trace, run } = await recordTrace(backend, { ...kernel, sources }, request, passes);
  const sites = trace.sites.map((site) => {
    const { place } =
      comments.find(({ place }) => place.file === site.place?.file && place.offset === site.place.offset) ??
      {};
    const text = place && kernel.sources[place.file].slice(place.offset, place.offset + place.length);
    return text ? { ...site, place, text, isComment: true } : site;
  });
  return { trace: { ...trace, sites }, run };
}

function workgroupOf(
  { pass = 0, turn = 0, workgroup = 0 }: Tracing,
  { passes }: Output,
  { stopAfter }: Setup,
): TraceRequest {
  if (stopAfter && pass >= passes.length)
    refuse(`The run stops after pass ${stopAfter}, before pass ${pass + 1}.`);
  const { dispatch } =
    passes.at(pass) ?? refuse(`There is no pass ${pass + 1}: the kernel has ${passes.length}.`);
  if (typeof workgroup === 'number') return { pass, turn, workgroup };
  const [x, y = 0, z = 0] = workgroup;
  // Views number the workgroups in one sequence, with x running fastest.
  if (workgroup.length === 1) return { pass, turn, workgroup: x };
  const id: Triple = [x, y, z];
  if (id.some((coordinate, axis) => coordinate >= dispatch[axis]))
    refuse(
      `There is no workgroup ${workgroup.join(',')}: the dispatch is ${dispatch.join('×')}, numbered from 0.`,
    );
  return { pass, turn, workgroup: flatIndexOf(id, dispatch) };
}

/** A different value or path may come from a race or float error, so it is a note. A different grouping warns. */
function judgeTraces(traces: Trace[]): Problem | undefined {
  const [own, expected] = traces.map((trace) => Timeline.of(trace));
  const { pass, turn, workgroup } = own.trace.request;
  const linkTo = (row: number, localIndex: number): Problem['invocation'] => {
    const place = row < 0 ? undefined : own.siteAt(row).place;
    const visit = place ? visitsTo(own, place, localIndex).indexOf(row) : -1;
    return { pass, turn, workgroup, localIndex, ...(visit >= 0 && { visit }) };
  };
  const wrong = findWrongResult(own);
  if (wrong) {
    const { row, invocation: localIndex, message } = wrong;
    const invocation = linkTo(row, localIndex);
    return { severity: 'error', kind: 'wrong-result', message, place: own.siteAt(row).place, invocation };
  }
  const comparison = expected && new TraceComparison(own, expected);
  // Values that WGSL leaves open are worth a note only as the cause of another difference, and hide no grouping.
  const notable = comparison?.findEarliest({ skipsOpenValues: true });
  if (!comparison || !notable) return undefined;
  const isGrouping = notable.kind === 'grouping' || notable.kind === 'unspecified';
  const difference = isGrouping ? notable : (comparison.findEarliest() ?? notable);
  const { kind, message, place, invocation: localIndex } = difference;
  return {
    severity: isGrouping ? 'warning' : 'info',
    kind: `trace-${kind}`,
    message,
    place,
    invocation: linkTo(comparison.pairs[difference.position][0], localIndex),
  };
}

function describeCutOff(trace: Trace): Problem[] {
  if (!isCutOff(trace)) return [];
  const bytes = 4 * Math.max(...trace.needed) * trace.needed.length;
  const message = `The trace is cut off, as its log was full. Narrow it to some lines or to subgroup operations, or enlarge the log to ${formatBytes(bytes)}.`;
  return [{ severity: 'warning', kind: 'cut-off', message }];
}

function describeOtherExecution(trace: Trace): Problem[] {
  const { writers } = trace;
  const caveat = writers && caveatOf(Timeline.of(trace), writers, writers.writes[writers.traced]);
  if (caveat?.cause !== 'other-execution') return [];
  return [{ severity: 'warning', kind: 'trace-changed-result', message: caveat.message }];
}

function describeChangedOutput({ output, kernel }: CaseEvidence, run: DebugRun | undefined): Problem[] {
  const changed = (output?.buffers ?? []).filter(
    ({ name, after }) => after && !sameBytes(after, run?.memory.get(name) ?? after),
  );
  if (isMeasured(kernel.setup) || changed.length === 0) return [];
  const message = `The traced run left other values in ${changed.map(({ name }) => name).join(', ')} than the untouched source, whose output is shown. Either the kernel depends on timing, or logging changed what the compiler did. A light trace disturbs it less.`;
  return [{ severity: 'warning', kind: 'trace-changed-result', message }];
}

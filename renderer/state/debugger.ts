// A tab's debug position: one dispatch, workgroup, invocation and step. It outlives traces, and no trace of
// another position is ever shown as if it were this one's.
import { shallowReactive } from 'vue';
import { followLines } from '@core/history/comparison/texts';
import { caveatOf, type TraceCaveat } from '@core/present/trace-of-write';
import type { CaseResult } from '@core/record/record';
import { alignRows } from '@core/trace/alignment';
import { TraceComparison } from '@core/trace/differences';
import {
  isCutOff,
  isNarrowed,
  type ListedWrite,
  type Trace,
  type TraceRequest,
  type Writers,
} from '@core/trace/format';
import type { Invocation } from '@core/trace/invocations';
import { NO_ROW } from '@core/trace/merge-logs';
import { Timeline } from '@core/trace/timeline';
import { rowOfWriter, visitsTo } from '@core/trace/visits';
import type { DebuggerState, DebugPlace, Logging } from '@main/api/workspace-state';
import type { Documents } from './text-file';

export interface DebugPosition {
  timeline: Timeline;
  row: number;
  invocation: number;
}

const START: DebugPlace = { pass: 0, turn: 0, workgroup: 0, invocation: 0 };

export class Debugger {
  /** This says what each run logs. It is absent while the debugger is off. */
  logging: Logging | undefined;
  place: DebugPlace;
  /** These are the writes to the value that the user last asked about, in the run on show. */
  writers: Writers | undefined = undefined;
  /** The user last chose this one from a list of writers. */
  chosenWrite: ListedWrite | undefined = undefined;
  /** This is the step's row in the last trace that had it, by which the step is found again after an edit. */
  private found: { trace: Trace; row: number } | undefined = undefined;
  /** This trace was not logged as far as the step. The debugger waits at its start, and seeks the step in the next. */
  private lacking: Trace | undefined = undefined;

  constructor({ logging, place = START }: DebuggerState = {}) {
    this.logging = logging;
    const { subgroupSize, ...rest } = place;
    this.place = subgroupSize ? { ...rest, conditions: { subgroupSize } } : rest;
    return shallowReactive(this);
  }

  get state(): DebuggerState | undefined {
    return this.logging && { logging: this.logging, place: this.place };
  }

  /** What a run has to trace. */
  get request(): TraceRequest | undefined {
    const { pass, turn, workgroup } = this.place;
    return this.logging && { ...this.logging, pass, turn, workgroup };
  }

  get who(): Invocation {
    return { workgroup: this.place.workgroup, localIndex: this.place.invocation };
  }

  /** The listed write that the debugger last went to. */
  get write(): ListedWrite | undefined {
    const { writes = [], traced = 0 } = this.writers ?? {};
    return writes.find((write) => write === this.chosenWrite) ?? writes.at(traced);
  }

  /** Says why a trace of that write's workgroup does not explain the listed value, if it does not. */
  caveatOf(trace: Trace | undefined): TraceCaveat | undefined {
    const { writers, write } = this;
    if (!writers || !write || !this.isTracedBy(trace) || !isOfWorkgroup(trace, write)) return undefined;
    return caveatOf(Timeline.of(trace), writers, write);
  }

  isWaitingIn(trace: Trace): boolean {
    return !this.found && this.lacking === trace;
  }

  isTracedBy(trace: Trace | undefined): trace is Trace {
    const subgroupSize = this.place.conditions?.subgroupSize;
    if (!trace || !isOfWorkgroup(trace, this.place)) return false;
    return (
      !subgroupSize ||
      (trace.on === 'reference' && (trace.subgroups?.[0].length ?? subgroupSize) === subgroupSize)
    );
  }

  debugPositionIn(trace: Trace | undefined): DebugPosition | undefined {
    if (!this.isTracedBy(trace) || (this.found?.trace !== trace && !this.isWaitingIn(trace)))
      return undefined;
    const timeline = Timeline.of(trace);
    const invocation = Math.min(this.place.invocation, timeline.lanes.length - 1);
    return { timeline, row: this.found?.row ?? 0, invocation };
  }

  /** Sets a place that has yet to be found in a trace. Omitted fields stay, unless they belong to another pass. */
  aimAt(change: Partial<DebugPlace>): void {
    const isOtherPass = (change.pass ?? this.place.pass) !== this.place.pass;
    const kept = isOtherPass ? { ...START, conditions: this.place.conditions } : this.place;
    this.place = { ...kept, ...change };
    if (isOtherPass || 'step' in change) this.found = this.lacking = undefined;
  }

  moveTo(trace: Trace, row: number, invocation: number = this.place.invocation): void {
    const timeline = Timeline.of(trace);
    const { pass, turn, workgroup } = trace.request;
    const { place } = timeline.siteAt(row);
    const hasRun = (each: number): boolean => timeline.stepAt(row, each) !== undefined;
    const by =
      invocation < timeline.lanes.length && hasRun(invocation)
        ? invocation
        : timeline.lanes.findIndex((_, each) => hasRun(each));
    const step = place && { place, by, visit: visitsTo(timeline, place, by).indexOf(row) };
    this.place = { ...this.place, pass, turn, workgroup, invocation, step };
    this.found = { trace, row };
  }

  /** Finds its place in a result: the write that was asked for, or else its step, or else the first difference. */
  arriveIn({ traces = [] }: Pick<CaseResult, 'traces'>): void {
    const [timeline, expected] = traces.map((trace): Timeline | undefined => Timeline.of(trace));
    if (!timeline?.rows.length || (this.logging && !this.isTracedBy(timeline.trace))) return;
    this.lacking = this.isStepUnloggedIn(timeline) ? timeline.trace : undefined;
    if (this.lacking) return;
    const row = this.rowIn(timeline);
    if (row !== undefined) return this.moveTo(timeline.trace, row);
    const comparison = this.place.step ? undefined : expected && new TraceComparison(timeline, expected);
    const difference = comparison?.findEarliest();
    if (comparison && difference)
      this.moveTo(timeline.trace, nearestRow(comparison.pairs, difference.position), difference.invocation);
    else this.moveTo(timeline.trace, 0);
  }

  /** Continues from a trace that a watchpoint or a stored run has chosen. */
  adopt(trace: Trace): void {
    const { pass, turn, workgroup, writer, light, lines, logBytes } = trace.request;
    this.logging = { light, lines, logBytes };
    this.writers = trace.writers;
    const step = writer?.place && { place: writer.place, visit: writer.visit, by: writer.invocation };
    this.aimAt({ pass, turn, workgroup, step, ...(writer && { invocation: writer.invocation }) });
    const row = rowOfWriter(Timeline.of(trace));
    if (row !== undefined) this.moveTo(trace, row);
  }

  /** Takes the step from the texts of one run to those of the next. */
  followEdits(before: Documents, after: Documents): void {
    const { step } = this.place;
    const [old, current] = [before, after].map((texts) => step && texts[step.place.file]?.text);
    if (!step || old === undefined || current === undefined || old === current) return;
    const [line] = followLines(old, current, [step.place.line]);
    const offset = current.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    const place = { ...step.place, line, offset: offset + step.place.column - 1 };
    this.place = { ...this.place, step: { ...step, place } };
  }

  stop(): void {
    this.logging = this.writers = undefined;
    this.aimAt({ turn: 0, step: undefined, conditions: undefined });
  }

  /** An earlier visit of the same statement must not stand in for one that a full or narrowed log has left out. */
  private isStepUnloggedIn(timeline: Timeline): boolean {
    const { step, invocation } = this.place;
    if (this.found || !step) return false;
    const { place, visit = 0, by = invocation } = step;
    const { length } = visitsTo(timeline, place, by);
    if (isCutOff(timeline.trace, by)) return visit < 0 || visit >= length;
    return length === 0 && isNarrowed(timeline.trace.request);
  }

  private rowIn(timeline: Timeline): number | undefined {
    const { found, place } = this;
    if (found?.trace === timeline.trace) return found.row;
    if (found) {
      const pairs = alignRows(timeline, Timeline.of(found.trace));
      return nearestRow(
        pairs,
        pairs.findIndex(([, row]) => row === found.row),
      );
    }
    if (!place.step) return undefined;
    const visits = visitsTo(timeline, place.step.place, place.step.by ?? place.invocation);
    return visits.at(place.step.visit ?? 0) ?? visits.at(-1);
  }
}

function isOfWorkgroup(
  { request }: Trace,
  { pass, turn, workgroup }: Pick<TraceRequest, 'pass' | 'turn' | 'workgroup'>,
): boolean {
  return request.pass === pass && request.turn === turn && request.workgroup === workgroup;
}

function nearestRow(pairs: [number, number][], position: number): number {
  return pairs.slice(0, position + 1).findLast(([row]) => row !== NO_ROW)?.[0] ?? 0;
}

// A tab's trace and its place in it. The editor, the Lanes view and Variables all read and move this.
import type { TraceRequest } from '@core/trace/format';
import { firstNonFinite } from '@core/trace/memory';
import { type Direction, seek, stepOut, stepOver } from '@core/trace/navigation';
import { isStatement } from '@core/trace/steps';
import { Timeline } from '@core/trace/timeline';
import { usePrompts } from '../state/prompts';
import { useRunner } from '../state/runner';
import type { Line, Tab } from '../state/tab';
import { invocationOf } from '../views/output/selection';

export interface Standpoint {
  timeline: Timeline;
  row: number;
  invocation: number;
}

export function standpointOf(tab: Tab): Standpoint | undefined {
  const { outcome, step: row, selection } = tab;
  const trace = outcome?.result.traces?.[0];
  if (!trace || row === undefined) return undefined;
  const timeline = Timeline.of(trace);
  const { localIndex = 0 } = invocationOf(selection, outcome.result.output) ?? {};
  return { timeline, row, invocation: Math.min(localIndex, timeline.lanes.length - 1) };
}

/** Runs the kernel again with a trace, and keeps doing so on each later run. */
export async function trace(tab: Tab, change: Partial<TraceRequest> = {}): Promise<void> {
  const { pass = 0, workgroup = 0 } =
    tab.tracing ?? invocationOf(tab.selection, tab.outcome?.result.output) ?? {};
  tab.tracing = { turn: 0, ...tab.tracing, pass, workgroup, ...change };
  await useRunner().run(tab);
}

export async function traceWriter(tab: Tab): Promise<void> {
  const { buffer, scalar } = tab.selection;
  if (buffer === undefined || scalar === undefined)
    return usePrompts().tell({ text: 'Select a value in the output first.' });
  const outcome = await useRunner().run(tab, { writerOf: { buffer, scalar } });
  const request = outcome?.result.traces?.[0].request;
  if (request) tab.tracing = { ...request, writer: undefined };
  else if (outcome)
    usePrompts().tell({
      text:
        outcome.result.problems.find(({ kind }) => kind === 'not-traced' || kind === 'no-binding')?.message ??
        outcome.result.summary,
    });
}

export function stopTracing(tab: Tab): void {
  tab.tracing = tab.step = undefined;
}

function moveBy(tab: Tab, find: (from: Standpoint) => number | undefined, otherwise: string): void {
  const from = standpointOf(tab);
  const row = from && find(from);
  if (row === undefined) usePrompts().tell({ text: from ? otherwise : 'Trace the kernel first.' });
  else tab.step = row;
}

const STEPS = { into: seek, over: stepOver, out: stepOut };

export function step(tab: Tab, kind: keyof typeof STEPS, direction: Direction): void {
  const end = `This invocation has no ${direction > 0 ? 'later' : 'earlier'} step${kind === 'out' ? ' outside this' : ''}.`;
  moveBy(tab, ({ timeline, row, invocation }) => STEPS[kind](timeline, row, invocation, direction), end);
}

/** To the selected invocation's nearest step on one of the lines. */
export function runTo(tab: Tab, lines: Line[], direction: Direction, what: string): void {
  const find = ({ timeline, row, invocation }: Standpoint): number | undefined =>
    seek(timeline, row, invocation, direction, (at) => {
      const site = timeline.siteAt(at);
      return (
        isStatement(site) &&
        lines.some(({ file, line }) => site.place?.file === file && site.place.line === line)
      );
    });
  moveBy(
    tab,
    find,
    `This invocation does not reach ${what} ${direction > 0 ? 'after' : 'before'} this step.`,
  );
}

export function runToNonFinite(tab: Tab): void {
  const find = ({ timeline }: Standpoint): number | undefined => {
    const found = firstNonFinite(timeline);
    if (found) tab.selectLane(found.invocation);
    return found?.row;
  };
  moveBy(tab, find, 'No value in this trace is NaN or infinite.');
}

export function toggleBreakpoint(tab: Tab, { file, line }: Line): void {
  if (file !== tab.setupFile) tab.files[file].toggleBreakpoint(line);
}

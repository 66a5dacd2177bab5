// The actions that move a tab's debugger. A move outside the trace on show traces the kernel again.
import { until } from '@vueuse/core';
import { slotAt } from '@core/data/scalars';
import type { Problem } from '@core/problem';
import { conditionsBehind, otherConditionsOf } from '@core/present/conditions';
import { type Direction, seek, stepOut, stepOver } from '@core/present/trace-navigation';
import type { Tracing } from '@core/record/request';
import { volume } from '@core/schema';
import type { DispatchId } from '@core/surface/window';
import { isCutOff, type ListedWrite } from '@core/trace/format';
import type { Invocation } from '@core/trace/invocations';
import { firstNonFinite } from '@core/trace/memory';
import { visitsTo } from '@core/trace/visits';
import { plural } from '@core/wording';
import type { DebugPlace, Logging } from '@main/api/workspace-state';
import { usePrompts } from './prompts';
import { useRunner } from './runner';
import type { Line, Tab } from './tab';
import { type Link, type Selection, selectionOf, shownSelectionOf } from '../views/output/selection';
import type { DebugPosition } from './debugger';

export const tell = (text: string): void => usePrompts().tell({ text, cause: 'action' });

/**
 * Runs the kernel again with a trace, and keeps doing so on each later run. Unless `place` asks for other conditions,
 * a result stays on show if its writers are listed, or if it has conditions of its own, as a check does.
 */
export async function trace(tab: Tab, place: Partial<DebugPlace> = {}, logging: Logging = {}): Promise<void> {
  const { debug } = tab;
  const runner = useRunner();
  debug.logging = { ...debug.logging, ...logging };
  debug.aimAt(place);
  const wanted = debug.place;
  await until(() => runner.activity).toBeUndefined();
  // Of several links that were followed while something ran, the last counts.
  if (debug.place !== wanted && (!debug.request || tab.debugPosition || runner.activity)) return;
  const shown = tab.isStale || 'conditions' in place ? undefined : tab.outcome?.result;
  if (shown && debug.request && (debug.writers ?? conditionsBehind(shown)))
    await traceShown(tab, debug.request);
  else await runner.run(tab);
}

/** Says why there is no trace, if there is none, and gives whether there is one. */
export async function traceShown(tab: Tab, tracing: Tracing): Promise<boolean> {
  const before = tab.outcome;
  usePrompts().withdraw('action');
  const problems = await useRunner().traceShown(tab, tracing);
  if (tab.outcome === before && problems?.length) tell(problems[0].message);
  return tab.outcome !== before;
}

/** The start of a dispatch, for the same invocation. Workgroup 0 stands in for one that the pass lacks. */
export function placeIn(tab: Tab, { pass, turn }: DispatchId, who: Invocation): DebugPlace {
  // Only a result has the size of an indirect dispatch.
  const ran = tab.isStale ? undefined : tab.outcome?.result.output?.passes.at(pass);
  const { dispatch } = ran ?? tab.outline?.passes.at(pass) ?? {};
  const workgroup = dispatch && who.workgroup >= volume(dispatch) ? 0 : who.workgroup;
  return { pass, turn, workgroup, invocation: who.localIndex, step: undefined };
}

/** Runs as far as the pass of this number, from 1. A debugger that is beyond it comes back to its last dispatch. */
export async function runUntilPass(tab: Tab, stopAfter: number | undefined): Promise<void> {
  const { debug } = tab;
  const passes = tab.outline?.passes ?? [];
  const { pass, turn } = debug.place;
  const { turns = 0, repeat = 0 } = passes.at(pass) ?? {};
  // Only the last round stops early.
  if (stopAfter && pass >= stopAfter && turn >= turns - repeat)
    debug.aimAt(placeIn(tab, { pass: stopAfter - 1, turn: passes[stopAfter - 1].turns - 1 }, debug.who));
  tab.stopAfter = stopAfter;
  await useRunner().run(tab);
}

/** Moves the debugger to a listed writer. The value that it explains stays in the output, whichever pass it is in. */
export function followWriter(tab: Tab, write: ListedWrite): Promise<void> {
  tab.debug.chosenWrite = write;
  return follow(tab, { place: write.place, invocation: write }, tab.selection);
}

/** Traces only the line of the write that the debugger went to, and stops at that write. */
export async function narrowToWrite(tab: Tab): Promise<void> {
  const { place, visit, localIndex: invocation } = tab.debug.write ?? {};
  if (!place) return;
  const lines = { file: place.file, first: place.line, last: place.line };
  await trace(tab, { invocation, step: { place, visit } }, { lines, light: undefined });
}

/** Moves the debugger to the place that a finding, a row of the log or a write names. */
export async function follow(tab: Tab, link: Link, kept: Selection = {}): Promise<void> {
  const { place, cell } = link;
  // A place that names an invocation comes from a run, and lies in that run's text.
  if (place && !(link.invocation && tab.hasChangedSinceRun(place.file))) tab.goTo(place);
  const result = tab.outcome?.result;
  const selection = selectionOf(link);
  if (!result || !selection) return;
  tab.selection = { ...kept, ...selection };
  if (tab.isStale && link.invocation) tell('This comes from before your edit. Run the kernel again.');
  if (tab.isStale) return;
  const conditions = otherConditionsOf(link, result);
  const who = link.invocation;
  if (!who) {
    if (conditions) await trace(tab, { conditions, step: undefined });
    if (tab.debug.logging) await followValue(tab, link);
    return;
  }

  const { pass, workgroup, localIndex: invocation } = who;
  // An output value comes from the last turn, and from the last execution of its statement.
  const { turn = cell ? (tab.outline?.passes.at(pass)?.turns ?? 1) - 1 : 0, visit = cell && -1 } = who;
  tab.debug.aimAt({ pass, turn, workgroup, invocation, step: place && { place, visit } });
  if (conditions) await trace(tab, { conditions });
  else if (!tab.debug.logging) return;
  else if (tab.debug.isTracedBy(result.traces?.[0])) tab.debug.arriveIn(result);
  else await trace(tab);

  const at = tab.debugPosition;
  if (!at || !place) return;
  const { length } = visitsTo(at.timeline, place, invocation);
  if (tab.debug.isWaitingIn(at.timeline.trace) && isCutOff(at.timeline.trace, invocation))
    tell(`The log was full before that step on line ${place.line}.`);
  else if (length === 0 && !cell)
    tell(`This trace has no step of invocation ${invocation} on line ${place.line}.`);
  else tellOfOtherVisits(tab, { place, visit });
}

/** A finding that does not know its trip, as a race does not, opens the first. */
export function tellOfOtherVisits({ debugPosition: at }: Tab, step: DebugPlace['step']): void {
  if (!at || !step || step.visit !== undefined) return;
  const { length } = visitsTo(at.timeline, step.place, at.invocation);
  const ran = `Invocation ${at.invocation} ran line ${step.place.line} ${plural(length, 'time')}.`;
  if (length > 1) tell(`${ran} This is the first, and the finding may be in another.`);
}

/** Goes to the invocation that wrote a link's value, and to the link's place if it passed there. */
async function followValue(tab: Tab, { cell, place }: Link): Promise<boolean> {
  await until(() => useRunner().activity).toBeUndefined();
  if (cell) tab.selection = cell;
  const isTraced = await traceWriter(tab);
  const at = tab.debugPosition;
  if (!isTraced || !at || !place) return isTraced;
  tab.step = visitsTo(at.timeline, place, at.invocation).findLast((row) => row <= at.row);
  return true;
}

/** Explains the selected value of the run on show. Gives whether the debugger is now at a write. */
export async function traceWriter(tab: Tab): Promise<boolean> {
  const output = tab.outcome?.result.output;
  const selection = output?.buffers.length ? shownSelectionOf(output, tab.selection) : {};
  const { buffer, scalar } = selection;
  const layout = output?.buffers.find(({ name }) => name === buffer)?.layout;
  if (!layout || scalar === undefined) tell('Select a value in the output first.');
  else if (tab.isStale)
    tell('This value comes from before your edit. Run the kernel again, then go to the write.');
  else {
    tab.selection = selection;
    const writerOf = buffer + slotAt(layout, scalar).path;
    if (await traceShown(tab, { ...tab.debug.logging, writerOf })) return true;
    tab.debug.writers = undefined;
  }
  return false;
}

function moveBy(tab: Tab, find: (from: DebugPosition) => number | undefined, otherwise: string): void {
  const from = tab.debugPosition;
  const row = from && find(from);
  if (row === undefined) tell(from ? otherwise : 'Trace the kernel first.');
  else tab.step = row;
}

const STEPS = { into: seek, over: stepOver, out: stepOut };

export function step(tab: Tab, kind: keyof typeof STEPS, direction: Direction): void {
  const end = `This invocation has no ${direction > 0 ? 'later' : 'earlier'} step${kind === 'out' ? ' outside this' : ''}.`;
  moveBy(tab, ({ timeline, row, invocation }) => STEPS[kind](timeline, row, invocation, direction), end);
}

/** A problem's value leads to the invocation behind it, wherever the grid shows that value. */
export async function startAtSelection(tab: Tab): Promise<void> {
  const { buffer, scalar } = tab.selection;
  const isSelected = ({ cell }: Problem): boolean =>
    cell !== undefined && cell.buffer === buffer && cell.scalar === scalar;
  const problem = tab.isStale ? undefined : tab.problems.find(isSelected);
  if (problem?.invocation) await follow(tab, problem);
  else if (problem && (await followValue(tab, problem))) return;
  if (!tab.debugPosition) await trace(tab);
}

export function runToNonFinite(tab: Tab): void {
  const at = tab.debugPosition;
  const found = at && firstNonFinite(at.timeline);
  if (found) tab.moveTo(found.row, found.invocation);
  else tell(at ? 'No value in this trace is NaN or infinite.' : 'Trace the kernel first.');
}

export function toggleBreakpoint(tab: Tab, { file, line }: Line): void {
  if (file !== tab.setupFile) tab.files[file].toggleBreakpoint(line);
}

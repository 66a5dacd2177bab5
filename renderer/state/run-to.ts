// Runs a tab's debugger to a breakpoint or to the cursor. It traces one dispatch after another until one gets there.
import { type Direction, seek } from '@core/present/trace-navigation';
import { nameLine } from '@core/problem';
import { isCutOff, isNarrowed, type Site, type Trace } from '@core/trace/format';
import type { Invocation } from '@core/trace/invocations';
import { isStatement } from '@core/trace/steps';
import type { DebugPosition } from './debugger';
import { placeIn, startAtSelection, tell, tellOfOtherVisits, trace, traceShown } from './debugging';
import { nextDispatch, passesHolding } from './dispatches';
import type { Line, Tab } from './tab';

interface Search {
  lines: Line[];
  direction: Direction;
  /** It follows this invocation into every pass that has it. */
  who: Invocation;
  /** Whether it goes on from the present step. Otherwise it takes in the whole of the present dispatch. */
  continues: boolean;
  /** This is said if no dispatch gets there. */
  otherwise: string;
}

/** Starts in the first dispatch that has a breakpoint, and stops there. With a trace on show, goes on to the next. */
export async function traceOrContinue(tab: Tab): Promise<void> {
  const { breakpoints: lines, debug, outline } = tab;
  if (tab.debugPosition && !tab.isStale) return runTo(tab, lines, 1, 'a breakpoint');
  const { step } = debug.place;
  if (debug.logging || step) {
    await trace(tab);
    return tellOfOtherVisits(tab, step);
  }
  if (lines.length === 0) return startAtSelection(tab);
  const { who } = debug;
  const [pass = debug.place.pass] = outline ? passesHolding(outline, lines) : [];
  await trace(tab, placeIn(tab, { pass, turn: 0 }, who));
  const otherwise = `No invocation of workgroup ${debug.place.workgroup} reaches a breakpoint.`;
  await search(tab, { lines, direction: 1, who, continues: false, otherwise });
}

/** Moves to the invocation's nearest step on one of the lines, in this dispatch or the next that gets there. */
export async function runTo(tab: Tab, lines: Line[], direction: Direction, what: string): Promise<void> {
  if (!tab.debugPosition) return tell('Trace the kernel first.');
  if (tab.isStale) await trace(tab);
  const otherwise = `This invocation does not reach ${what} ${direction > 0 ? 'after' : 'before'} this step.`;
  await search(tab, { lines, direction, who: tab.debug.who, continues: true, otherwise });
}

/** A search that finds nothing leaves the debugger where it was. */
async function search(tab: Tab, { lines, direction, who, continues, otherwise }: Search): Promise<void> {
  const { debug, outline, outcome, selection, debugPosition: from } = tab;
  const notes = new Set<string>();
  let open = lines;
  if (!from) return;
  for (let at: DebugPosition | undefined = from; at; at = tab.debugPosition) {
    const { trace: traced } = at.timeline;
    const reasons = open.map((line) => whyNoStop(tab, traced, line));
    for (const reason of reasons) if (reason) notes.add(reason);
    open = open.filter((_, nth) => !reasons[nth]);
    const stop =
      continues && at === from
        ? nextStop(at, open, direction)
        : firstStop({ ...at, invocation: who.localIndex }, open, direction);
    if (stop) {
      tab.moveTo(stop.row, stop.invocation);
      return tellAll([...notes, ...describeSwitch(who, debug.who)]);
    }
    if (isCutOff(traced)) notes.add('The log was full, so the search missed some steps.');
    const next = outline && nextDispatch(outline, debug.place, open, direction);
    if (!next) {
      if (open.length > 0 || notes.size === 0) notes.add(otherwise);
      break;
    }
    debug.aimAt(placeIn(tab, next, who));
    if (debug.request) await traceShown(tab, debug.request);
  }
  if (!debug.logging || tab.outcome?.header !== outcome?.header) return;
  tab.outcome = outcome;
  tab.moveTo(from.row, from.invocation);
  tab.selection = selection;
  tellAll([...notes]);
}

function tellAll(sentences: string[]): void {
  if (sentences.length > 0) tell(sentences.join(' '));
}

function nextStop(at: DebugPosition, lines: Line[], direction: Direction): DebugPosition | undefined {
  const { timeline } = at;
  const isOnLines = (row: number): boolean => lines.some((line) => isOn(timeline.siteAt(row), line));
  const row = seek(timeline, at.row, at.invocation, direction, isOnLines);
  return row === undefined ? undefined : { ...at, row };
}

/** Another invocation will do, if the chosen one never gets there. */
function firstStop(at: DebugPosition, lines: Line[], direction: Direction): DebugPosition | undefined {
  const { rows, lanes } = at.timeline;
  const row = direction > 0 ? -1 : rows.length;
  for (const invocation of [at.invocation, ...lanes.keys()].filter((each) => each < lanes.length)) {
    const stop = nextStop({ ...at, invocation, row }, lines, direction);
    if (stop) return stop;
  }
  return undefined;
}

function isOn(site: Site, { file, line }: Line): boolean {
  const { place, lastLine = place?.line ?? 0 } = site;
  return isStatement(site) && place?.file === file && line >= place.line && line <= lastLine;
}

/** Says why no trace of the kernel can stop on a line, as far as this one shows that. */
function whyNoStop({ outline, file }: Tab, { sites, request }: Trace, line: Line): string | undefined {
  if (!outline || sites.some((site) => isOn(site, line))) return undefined;
  const passes = passesHolding(outline, [line]);
  const name = nameLine(line, file);
  if (passes.length === 0) return `The kernel runs no function on ${name}.`;
  if (!passes.includes(request.pass)) return undefined;
  return isNarrowed(request)
    ? `This trace is narrowed, and leaves out ${name}.`
    : `There is no statement to stop at on ${name}.`;
}

function describeSwitch(wanted: Invocation, found: Invocation): string[] {
  if (found.workgroup !== wanted.workgroup)
    return [`This pass has no workgroup ${wanted.workgroup}, so this is workgroup ${found.workgroup}.`];
  return found.localIndex === wanted.localIndex
    ? []
    : [`Invocation ${wanted.localIndex} does not get here, so this is invocation ${found.localIndex}.`];
}

// Finds a trace's rows by source position, which is how links, logs and an earlier trace refer to them.
import type { Place } from '../problem';
import { isCutOff, type Site } from './format';
import { rowOfLastWrite } from './memory';
import { isStatement } from './steps';
import type { Timeline } from './timeline';

/** The site at a place: the very one, or the smallest statement around it, or else the first on its line. */
function siteAt(sites: Site[], { file, line, offset, length }: Place): number {
  const near = sites.flatMap((site, id) => (site.place?.file === file ? { ...site.place, id, site } : []));
  const statements = near.filter(({ site }) => isStatement(site));
  const around = statements.filter(
    (each) => each.offset <= offset && offset < each.offset + each.length && each.line <= line,
  );
  const found =
    near.find((each) => each.offset === offset && each.length === length && each.line === line) ??
    around.sort((a, b) => a.length - b.length).at(0) ??
    statements.find((each) => each.line === line);
  return found?.id ?? -1;
}

/** The rows at which an invocation ran the code at a place. */
export function visitsTo(timeline: Timeline, place: Place, invocation: number): number[] {
  const site = siteAt(timeline.trace.sites, place);
  const rows = Array.from(timeline.lanes.at(invocation)?.rows ?? []);
  return rows.filter((row) => timeline.rows[row].site === site);
}

/** The row of the write that a watchpoint found, if one chose this trace's workgroup and the trace has it. */
export function rowOfWriter(timeline: Timeline): number | undefined {
  const { writer } = timeline.trace.request;
  if (!writer) return undefined;
  const { invocation, variable, scalar, place, visit } = writer;
  if (place && visit !== undefined) return visitsTo(timeline, place, invocation).at(visit);
  // Older runs do not say which visit wrote.
  return isCutOff(timeline.trace, invocation)
    ? undefined
    : rowOfLastWrite(timeline, invocation, variable, scalar);
}

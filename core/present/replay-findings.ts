// Pairs the findings of a replay with those of its original, across the edits between them.
import { diffArrays } from 'diff';
import { groupBy, sumOf } from '../collections';
import type { CaptureTally } from '../record/capture';
import { isGap } from '../record/coverage';
import type { ShaderEdit, TracedFinding } from '../record/replay';
import { codeLinesOf } from '../wgsl/code-lines';
import { groupFindings, type ListedDispatch } from './dispatches';

/** Past this, the whole shader counts as rewritten. */
const DIFF_LIMITS = { maxEditLength: 2000 };
const MOST_SUCCESSORS = 32;
/** An edited line's likeness is at most 1, so a line that only moved comes before it, and an untouched one first. */
const LIKENESS = { moved: 2, untouched: 3 };

type Successor = NonNullable<TracedFinding['successors']>[number];

/** Lists the errors and warnings of a capture, once for each kernel. */
export function tracedFindingsOf(
  { problems = [] }: CaptureTally,
  dispatches: ListedDispatch[],
): TracedFinding[] {
  const ofRun = problems.filter((problem) => !isGap(problem));
  // An edit reaches one variant of a generated kernel, so the variants' findings stay apart.
  const ofDispatches = [...groupBy(dispatches, ({ kernel }) => kernel)].flatMap(([kernel, own]) =>
    groupFindings(own).map((group) => ({ ...group, kernel })),
  );
  return [...ofRun, ...ofDispatches].flatMap((finding): TracedFinding[] => {
    const { kind = '', severity, resource, host } = finding;
    if (severity === 'info') return [];
    if (!('first' in finding)) return [{ kind, severity, resource, host }];
    const { first, kernel, file, line, pattern } = finding;
    return [{ kind, severity, resource, host, first, kernel, file, line, pattern }];
  });
}

/** Gives each finding of an edited shader the lines that its own may have become. */
export function throughEdits(findings: TracedFinding[], edits: ShaderEdit[]): TracedFinding[] {
  return findings.map((finding) => {
    const edit = edits.find(({ kernels }) => kernels.some((kernel) => kernel === finding.kernel));
    return edit && finding.line ? { ...finding, successors: successorsOf(finding.line, edit) } : finding;
  });
}

function successorsOf(line: number, { before, after }: ShaderEdit): Successor[] {
  const old = codeLinesOf(before);
  const current = codeLinesOf(after);
  const changes = diffArrays(old, current, DIFF_LIMITS) ?? [
    { removed: true, added: false, count: old.length },
    { removed: false, added: true, count: current.length },
  ];
  // A hunk is a run of changes between untouched lines.
  const added: { line: number; hunk: number }[] = [];
  let ownHunk = -1;
  const next = { old: 1, current: 1, hunk: 0 };
  for (const change of changes) {
    const isOwn = !change.added && line >= next.old && line < next.old + change.count;
    if (change.added)
      for (let nth = 0; nth < change.count; nth++) added.push({ line: next.current + nth, hunk: next.hunk });
    else if (isOwn && change.removed) ownHunk = next.hunk;
    else if (isOwn) return [{ line: next.current + line - next.old, likeness: LIKENESS.untouched }];
    if (!change.added) next.old += change.count;
    if (!change.removed) next.current += change.count;
    if (!change.added && !change.removed) next.hunk++;
  }
  const code = old[line - 1] ?? '';
  return added
    .flatMap(({ line, hunk }) => {
      if (current[line - 1] === code) return { line, likeness: LIKENESS.moved };
      return hunk === ownHunk ? { line, likeness: likenessOf(code, current[line - 1]) } : [];
    })
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, MOST_SUCCESSORS);
}

/** Gives the share of tokens that two lines have in common. */
function likenessOf(a: string, b: string): number {
  const [left, right] = [a, b].map((code) => code.match(/\w+|\S/g) ?? []);
  const common = diffArrays(left, right, DIFF_LIMITS)?.filter(({ added, removed }) => !added && !removed);
  return (2 * sumOf(common ?? [], ({ count }) => count)) / (left.length + right.length) || 0;
}

/** A finding stays if its line, or what the edit made of that, still has one of its kind. The likest pair first. */
export function replayFindingsOf(
  capture: CaptureTally,
  dispatches: ListedDispatch[],
): Record<'gone' | 'added' | 'stayed', TracedFinding[]> {
  const { findingsBefore = [], edited = [] } = capture.replay ?? {};
  const after = tracedFindingsOf(capture, dispatches);
  // An earlier release named all the kernels of one shader after the first, so the replay's own names count.
  const kernels = new Map<number | undefined, string>(
    dispatches.map(({ number, kernel }) => [number, kernel]),
  );
  const rivals = groupBy(findingsBefore, (former) =>
    kindOf({ ...former, kernel: kernels.get(former.first) ?? former.kernel }),
  );
  const pairs = after.flatMap((finding) =>
    (rivals.get(kindOf(finding)) ?? []).flatMap((former) => {
      const likeness = likenessAcross(former, finding, edited);
      return likeness === undefined ? [] : { former, finding, likeness };
    }),
  );
  const gone = new Set(findingsBefore);
  const added = new Set(after);
  for (const { former, finding } of pairs.sort((a, b) => b.likeness - a.likeness))
    if (added.has(finding) && gone.delete(former)) added.delete(finding);
  return { gone: [...gone], added: [...added], stayed: after.filter((finding) => !added.has(finding)) };
}

function kindOf({ kind, severity, kernel, resource }: TracedFinding): string {
  return JSON.stringify([kind, severity, kernel, resource]);
}

/** Gives undefined if the two cannot be one finding. */
function likenessAcross(former: TracedFinding, finding: TracedFinding, edited: string[]): number | undefined {
  if (former.successors) return former.successors.find(({ line }) => line === finding.line)?.likeness;
  if ((former.pattern ?? former.host?.line) === (finding.pattern ?? finding.host?.line)) return 1;
  // A finding with no line has only its kind to go by, as has an edited one in a replay that an earlier release stored.
  return !former.pattern || edited.includes(former.kernel ?? '') ? 0 : undefined;
}

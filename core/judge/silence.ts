// `// lanescope-ignore` silences the findings on its line, and `// lanescope-ignore data-race` those of a kind.
import type { Place } from '../problem';
import { FINDING_SEVERITIES } from '../problem-kinds';
import type { Finding } from '../reference/checks/findings';
import { LINE_BREAK, type Sources } from '../wgsl/source';

const COMMENT = /\/[/*].*?lanescope-ignore\b(.*)/;

/** A comment on either line of a pair will do. */
export function withoutSilenced(findings: Finding[], sources: Sources): Finding[] {
  const isSilenced = (kind: string, place: Place | undefined): boolean => {
    const rest = place && COMMENT.exec(sources[place.file].split(LINE_BREAK)[place.line - 1])?.[1];
    if (rest === undefined) return false;
    const named = Object.keys(FINDING_SEVERITIES).filter((known) => rest.includes(known));
    return named.length === 0 || named.includes(kind);
  };
  return findings.filter(
    ({ kind, place, related = [] }) =>
      ![place, ...related.map((other) => other.place)].some((each) => isSilenced(kind, each)),
  );
}

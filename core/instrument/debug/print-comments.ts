// `// @print a, b if condition` and `// @assert condition, a, b`. Each becomes a statement of the same
// length, `_=array(a, b, condition);`, so that its expressions are parsed, typed and placed as any others are.
import type { Place } from '../../problem';
import { sourceFile, type Sources } from '../../wgsl/source';

const COMMENT = /\/\*[^]*?\*\/|\/\/.*/g;
const DIRECTIVE = /^(\/\/\s*@(print|assert)\b)(.*?)[\s;]*(?:\/\/.*)?$/;
const OPENING = '_=array(';

export interface PrintComment {
  kind: 'print' | 'assert';
  place: Place;
  /** Whether its last expression is the condition of a print. */
  isConditional: boolean;
}

export function markPrints(sources: Sources): { sources: Sources; comments: PrintComment[] } {
  const comments: PrintComment[] = [];
  const marked = Object.entries(sources).map(([file, text]): [string, string] => {
    if (!/@(print|assert)/.test(text)) return [file, text];
    const source = sourceFile(file, text);
    const mark = (comment: string, offset: number): string => {
      const [, head, kind, body] = DIRECTIVE.exec(comment) ?? [];
      if (!head) return comment;
      const list =
        kind === 'print'
          ? body.replace(/\bif\b/, (_, at: number) => (body.slice(0, at).trim() ? ', ' : '  '))
          : body;
      comments.push({
        kind: kind as PrintComment['kind'],
        place: source.locate(offset, comment.length),
        isConditional: list !== body,
      });
      return `${OPENING.padEnd(head.length)}${list});`;
    };
    return [file, text.replace(COMMENT, mark)];
  });
  return { sources: Object.fromEntries(marked), comments };
}

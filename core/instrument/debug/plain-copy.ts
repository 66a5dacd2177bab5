// A second copy of a pass's functions, as they were written, for the workgroups that are not traced. They then
// pay nothing for the logging, and the logging needs no branch, of which a driver would inline thousands.
import type { PlannedPass } from '../../kernel/plan';
import { calleeOf, descendants, nameOf, ofKind } from '../../wgsl/syntax';
import { Rewriter } from '../rewriter';

const PREFIX = 'lanescope_plain_';

export interface PlainCopy {
  definitions: string;
  /** Runs the entry point's copy, from within the entry point. */
  call: string;
}

export function plainCopyOf({ program, entry }: PlannedPass): PlainCopy {
  const rewriter = new Rewriter(program.source);
  const functions = program
    .globals('fn')
    .filter((fn) => fn === entry.declaration || entry.reach.globals.has(fn));
  let copiedUpTo = 0;
  for (const fn of functions) {
    const nodes = descendants(fn);
    // The copy is no entry point, and its diagnostics would only repeat the original's.
    const attributes = ofKind(nodes, 'attribute');
    rewriter.replace({ start: copiedUpTo, end: Math.min(fn.start, attributes[0]?.start ?? fn.start) }, '\n');
    for (const attribute of attributes) rewriter.replace(attribute, ' ');
    const calls = ofKind(nodes, 'call-expression').filter(
      (call) => program.declarationOf(calleeOf(call))?.kind === 'fn',
    );
    for (const name of [fn.name, ...calls.map((call) => call.function)]) rewriter.insert(name.start, PREFIX);
    copiedUpTo = fn.end;
  }
  rewriter.replace({ start: copiedUpTo, end: program.source.text.length }, '');
  const { declaration } = entry;
  return {
    definitions: rewriter.result().text,
    call: `${PREFIX}${nameOf(declaration)}(${declaration.params.map(nameOf).join(', ')});`,
  };
}

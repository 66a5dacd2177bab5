// In WGSL a local name comes into scope after its declaration, so `let length = length(v)` calls the builtin.
// wesl 0.7.31 binds names in the order of a scope's list, and puts the declaration first. Here it moves back.
import type { ScopeItem } from 'wesl/core';
import { type Declaration, descendants, nameNodeOf, ofKind, type SyntaxNode } from '../syntax';

export function repairShadowing(nodes: SyntaxNode[]): void {
  for (const fn of ofKind(nodes, 'fn')) {
    for (const parameter of fn.params) declareAfter(parameter, fn.params);
    for (const local of ofKind(descendants(fn.body), 'let', 'var', 'const')) declareAfter(local, [local]);
  }
}

function declareAfter(declaration: Declaration, code: SyntaxNode[]): void {
  const { ident } = nameNodeOf(declaration);
  const names = ofKind(code.flatMap(descendants), 'ref', 'type', 'decl').map((node) =>
    node.kind === 'type' ? node.name : node.ident,
  );
  if (!names.some((name) => name.kind === 'ref' && name.originalName === ident.originalName)) return;

  const own = new Set<ScopeItem>(names);
  const isOwn = (item: ScopeItem): boolean =>
    own.has(item) || ('contents' in item && item.contents.some(isOwn));
  const { contents } = ident.containingScope;
  const last = contents.findLastIndex(isOwn);
  contents.splice(last, 0, ...contents.splice(contents.indexOf(ident), 1));
}

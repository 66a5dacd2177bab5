import type { Program } from './program';
import { calleeOf, type Declaration, descendants, nameNodeOf, ofKind, type SyntaxNode } from './syntax';

/** What a piece of code uses, directly or through any chain of calls and initializers. */
export interface Reach {
  globals: Set<Declaration>;
  builtins: Set<string>;
}

export function reachOf(program: Program, root: SyntaxNode): Reach {
  const reach: Reach = { globals: new Set(), builtins: new Set() };
  const pending = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const nodes = descendants(next);
    for (const call of ofKind(nodes, 'call-expression')) {
      const callee = calleeOf(call);
      if (!program.declarationOf(callee)) reach.builtins.add(callee.originalName);
    }
    for (const node of ofKind(nodes, 'ref', 'type')) {
      const declaration = program.declarationOf(node.kind === 'ref' ? node.ident : node.name);
      if (declaration && nameNodeOf(declaration).ident.isGlobal && !reach.globals.has(declaration)) {
        reach.globals.add(declaration);
        pending.push(declaration);
      }
    }
  }
  return reach;
}

export function isSubgroupOperation(builtin: string): boolean {
  return /^(subgroup|quad)[A-Z]/.test(builtin);
}

export function usesSubgroupOperations({ builtins }: Reach): boolean {
  return [...builtins].some(isSubgroupOperation);
}

/** Whether the code waits for its whole workgroup, and so must stay in uniform control flow. */
export function usesBarriers({ builtins }: Pick<Reach, 'builtins'>): boolean {
  return [...builtins].some((name) => name.endsWith('Barrier') || name === 'workgroupUniformLoad');
}

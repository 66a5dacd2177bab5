// Tests whether the indices in a printed expression are in bounds. It has no side effects, so its parts can run again.
import type { Program } from '../../wgsl/program';
import { descendants, type Expression, type NodeOf, ofKind } from '../../wgsl/syntax';
import { childCountOf } from '../../wgsl/types';
import type { Rewriter } from '../rewriter';

export type Indexing = NodeOf<'component-expression'>;

/** Lists the indexings that may stray. The right side of `&&` or `||` is left out, as it may not be evaluated. */
export function indexingsIn(program: Program, expression: Expression): Indexing[] {
  const nodes = descendants(expression);
  const skippable = ofKind(nodes, 'binary-expression')
    .filter(({ operator }) => operator.value === '&&' || operator.value === '||')
    .flatMap(({ right }) => descendants(right));
  // The compiler checks a constant index against a fixed length.
  const isChecked = ({ base, access }: Indexing): boolean =>
    Number.isFinite(lengthOf(program, base)) && program.numberOf(access) !== undefined;
  return ofKind(nodes, 'component-expression').filter(
    (node) => !skippable.includes(node) && lengthOf(program, node.base) > 0 && !isChecked(node),
  );
}

/** Inserts a `bool` expression that is true if any of the indices is out of bounds. */
export function insertStrayTest(
  rewriter: Rewriter,
  at: number,
  program: Program,
  indexings: Indexing[],
): void {
  rewriter.insert(at, 'false');
  for (const { base, access } of indexings) {
    const length = lengthOf(program, base);
    rewriter.insert(at, ' | (u32(');
    rewriter.copy(at, access);
    if (Number.isFinite(length)) rewriter.insert(at, `) >= ${length}u)`);
    else {
      rewriter.insert(at, `) >= arrayLength(${program.typeOf(base).kind === 'ptr' ? '' : '&'}`);
      rewriter.copy(at, base);
      rewriter.insert(at, '))');
    }
  }
}

function lengthOf(program: Program, base: Expression): number {
  const type = program.typeOf(base);
  return childCountOf(type.kind === 'ptr' ? type.elem : type);
}

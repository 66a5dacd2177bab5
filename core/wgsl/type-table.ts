import type { Program } from './program';
import type { Expression, Type } from './syntax';

/** An array's type keeps the expression of its count, so that a layout can say why the count is not known. */
export type CountedType = Type & { countedBy?: Expression };

/** wesl's cache of types. It answers for arrays before wesl can count them with a constant evaluator of its own. */
export class TypeTable extends Map<Expression, CountedType> {
  constructor(private readonly program: Program) {
    super();
  }

  override get(node: Expression): CountedType | undefined {
    const written = node.kind === 'call-expression' ? node.function : node;
    if (this.has(node) || written.kind !== 'type' || written.name.originalName !== 'array')
      return super.get(node);
    const [element, countedBy] = written.templateParams ?? [];
    const type = countedBy && this.program.typeOf({ ...written, templateParams: [element] });
    if (type?.kind === 'array') {
      const count = this.program.numberOf(countedBy) ?? 0;
      this.set(node, { ...type, countedBy, ...(Number.isInteger(count) && count > 0 && { count }) });
    }
    return super.get(node);
  }
}

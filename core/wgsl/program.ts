import {
  type DeclIdent,
  evalConstExpr,
  type LinkBindings,
  refDecl,
  scalarToNumber,
  typeOfDecl,
  typeOfExpr,
  type WeslAST,
  WeslStream,
} from 'wesl/core';
import { type Place, refuse } from '../problem';
import { Modules } from './modules';
import { requireShallow } from './nesting';
import { withAllInSight } from './preprocessor/survey';
import { sourceFile, type Sources, type SourceText } from './source';
import {
  childrenOf,
  type ConstValue,
  type Declaration,
  type Expression,
  nameNodeOf,
  nameOf,
  type NodeOf,
  ofKind,
  type Reference,
  type SyntaxNode,
  type Type,
  typeToString,
} from './syntax';

export type OverrideValues = Record<string, number | boolean>;

/** A parsed module with its names resolved. The tree never changes; types are worked out on demand. */
export class Program {
  private constructor(
    readonly source: SourceText,
    private readonly tree: WeslAST,
    private readonly names: LinkBindings,
    /** `names`, or a copy of it in which overrides read as constants. */
    private readonly values: LinkBindings = names,
  ) {}

  /** Reads composed WGSL. It may be invalid: judging that is the compiler's job. */
  static read(source: SourceText): Program {
    // Here the refusal gets its place in the user's files.
    requireShallow(source);
    return Program.bind(source, { 'main.wgsl': source.text }, 'main.wgsl');
  }

  /** Reads as much as it can of a file that is being edited, with its imports left in their own files. */
  static sketch(sources: Sources, file: string): Program {
    const source = withAllInSight(sources, file) ?? sourceFile(file, sources[file]);
    return Program.bind(source, { ...sources, [file]: source.text }, file);
  }

  private static bind(source: SourceText, sources: Sources, file: string): Program {
    const modules = new Modules(sources);
    return new Program(source, modules.parse(file), modules.bind(file).bindings);
  }

  /** Refuses a program of which the parser had to skip a part. */
  requireWhole(): void {
    for (const diagnostic of this.tree.diagnostics) {
      const consequence = "so it cannot find the kernel's bindings or run it";
      refuse(`Lanescope cannot read this (${diagnostic.message}), ${consequence}.`, {
        kind: 'unreadable',
        place: this.placeOf(diagnostic),
      });
    }
  }

  get module(): NodeOf<'module'> {
    return this.tree.moduleElem;
  }

  globals<Kind extends SyntaxNode['kind']>(...kinds: Kind[]): NodeOf<Kind>[] {
    return ofKind(childrenOf(this.module), ...kinds);
  }

  /** Undefined for a builtin. */
  declarationOf(reference: Reference): Declaration | undefined {
    const declaration = refDecl(reference, this.names)?.declElem;
    return declaration?.kind === 'do' ? undefined : declaration;
  }

  typeOf(expression: Expression): Type {
    return typeOfExpr(expression, { bindings: this.values });
  }

  declaredType(declaration: Declaration): Type {
    return typeOfDecl(nameNodeOf(declaration).ident, { bindings: this.values });
  }

  /** The value of a constant expression, and after `withOverrides`, of an override expression. */
  evaluate(expression: Expression): ConstValue | undefined {
    return evalConstExpr(expression, { bindings: this.values }) ?? undefined;
  }

  numberOf(expression: Expression | undefined): number | undefined {
    const value = expression && this.evaluate(expression);
    return value && scalarToNumber(value);
  }

  placeOf({ start, end }: { start: number; end: number }): Place | undefined {
    return this.source.locate(start, end - start);
  }

  textOf({ start, end }: { start: number; end: number }): string {
    return this.source.text.slice(start, end);
  }

  /** The offset just past the next `symbol` from `start` on, with comments skipped. */
  offsetAfter(symbol: string, start: number): number {
    const tokens = new WeslStream(this.source.text);
    tokens.reset(start);
    for (let token = tokens.nextToken(); token; token = tokens.nextToken()) {
      if (token.text === symbol) return token.end;
    }
    throw new Error(`No ${symbol} follows offset ${start}`);
  }

  /** The same program as a pipeline sees it: each override has the given value, or else its default. */
  withOverrides(overrides: OverrideValues): Program {
    const constants = new Map<DeclIdent | 'std', DeclIdent>();
    for (const override of this.globals('override')) {
      const { ident } = nameNodeOf(override);
      const name = nameOf(override);
      const type = typeToString(this.declaredType(override));
      const init = Object.hasOwn(overrides, name) ? parseValue(type, overrides[name]) : override.init;
      if (!init) continue;
      const typeRef = override.name.typeRef ?? parseConstant(`: ${type} = 0`).name.typeRef;
      const declElem = { ...override, kind: 'const', name: { ...override.name, typeRef }, init } as const;
      constants.set(ident, { ...ident, declElem });
    }
    return new Program(this.source, this.tree, this.names, {
      ...this.names,
      refersTo: new Map(Array.from(this.names.refersTo, ([from, to]) => [from, constants.get(to) ?? to])),
      expressionTypes: new Map(),
      declTypes: new Map(),
      checkedTypes: new Map(),
    });
  }
}

function parseValue(type: string, value: number | boolean): Expression | undefined {
  const literal = typeof value === 'number' && type.startsWith('f') ? value.toExponential() : String(value);
  return parseConstant(`= ${type}(${literal})`).init;
}

function parseConstant(rest: string): NodeOf<'const'> {
  const { moduleElem } = new Modules({ 'value.wgsl': `const value ${rest};` }).parse('value.wgsl');
  return ofKind(childrenOf(moduleElem), 'const')[0];
}

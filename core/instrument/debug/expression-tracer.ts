// Rewrites expressions: calls, short-circuit operators, subgroup operations and atomics.
import type { Slot } from '../../trace/format';
import { isSubgroupOperation } from '../../wgsl/reach';
import {
  calleeOf,
  descendants,
  type Expression,
  nameOf,
  type NodeOf,
  type SyntaxNode,
} from '../../wgsl/syntax';
import { concretize, scalarType } from '../../wgsl/types';
import { type Addresses, isWritableTexture } from './addresses';
import { AtomicTracer } from './atomic-tracer';
import type { Context, Recorder, Span } from './recorder';
import type { UnloggedWrites } from './unlogged-writes';

type Call = NodeOf<'call-expression'>;

/** What is logged, and how. */
export interface Selection {
  /** The helper that logs the start of a site: `lanescope_step`, or `lanescope_step_without_ballot`. */
  step: string;
  /** The helper that logs the start of a call or a loop trip, which gives the steps inside their context. */
  structure: string;
  /** Whether a statement is logged, given what it evaluates itself: for an `if`, the condition. */
  wants(statement: Span, ...parts: (SyntaxNode | undefined)[]): boolean;
  /** Whether anything in `node`, or in what it calls, is logged. */
  wantsWithin(node: SyntaxNode): boolean;
  /** Whether writes to storage are logged even in statements that are not. */
  watchesStorage?: boolean;
}

export class ExpressionTracer {
  private readonly atomics: AtomicTracer;

  constructor(
    private readonly recorder: Recorder,
    private readonly addresses: Addresses,
    private readonly selection: Selection,
    private readonly unlogged: UnloggedWrites,
  ) {
    this.atomics = new AtomicTracer(recorder, addresses);
  }

  visit(node: Expression, context: Context): void {
    switch (node.kind) {
      case 'parenthesized-expression':
      case 'unary-expression':
        return this.visit(node.expression, context);
      case 'component-member-expression':
        return this.visit(node.base, context);
      case 'component-expression':
        return [node.base, node.access].forEach((part) => this.visit(part, context));
      case 'binary-expression':
        return this.visitChain(node, context);
      case 'call-expression':
        return this.visitCall(node, context);
      default:
        return;
    }
  }

  /** Returns the address of a pointer that gets a name, by which a later statement may write. */
  followPointer(pointer: Expression, context: Context): string {
    this.unlogged.addPointer(this.addresses.declarationUnder(pointer), context);
    return this.addresses.follow(pointer, (part) => this.visit(part, context)).at;
  }

  /** Whether it is neither a constant nor an override expression. Those are left as they are. */
  isRuntime(node: Expression): boolean {
    return descendants(node).some((part) => {
      if (part.kind === 'call-expression' && isSubgroupOperation(calleeOf(part).originalName)) return true;
      const declaration = part.kind === 'ref' ? this.recorder.program.declarationOf(part.ident) : undefined;
      return ['let', 'var', 'gvar', 'param', 'fn'].includes(declaration?.kind ?? '');
    });
  }

  /** Iterates down the left side, as a long sum is too deep a tree to recurse on. */
  private visitChain(last: NodeOf<'binary-expression'>, context: Context): void {
    const chain = [last];
    for (let { left } = last; left.kind === 'binary-expression'; { left } = left) chain.push(left);
    this.visit(chain[chain.length - 1].left, context);
    for (const { operator, right } of chain.reverse()) {
      const mayBeSkipped = operator.value === '&&' || operator.value === '||';
      if (mayBeSkipped && context.site !== undefined && this.isRuntime(right))
        this.visitOperand(right, context);
      else this.visit(right, context);
    }
  }

  private visitOperand(node: Expression, context: Context): void {
    const site = this.recorder.addSite('operand', node, context, { belongsTo: context.statement });
    this.recorder.wrap(
      node,
      ` lanescope_then(${this.selection.step}(${site}u), `,
      () => (this.visit(node, { ...context, site }), ')'),
    );
  }

  private visitCall(node: Call, context: Context): void {
    const callee = calleeOf(node);
    const declaration = this.recorder.program.declarationOf(callee);
    const builtin = declaration ? '' : callee.originalName;
    const isLogged = context.site !== undefined;
    if (declaration?.kind === 'fn') this.callFunction(node, declaration, context);
    else if (isLogged && isSubgroupOperation(builtin)) this.callSubgroupOperation(node, builtin, context);
    else if (/^atomic[A-Z]/.test(builtin)) this.callAtomic(node, builtin, context);
    else if ((isLogged || this.selection.watchesStorage) && builtin === 'textureStore')
      this.callTextureStore(node, context);
    else for (const argument of node.arguments) this.visit(argument, context);
  }

  private callTextureStore({ arguments: [texture, ...rest] }: Call, context: Context): void {
    const visit = (part: Expression): void => this.visit(part, context);
    const value = rest[rest.length - 1];
    const { at, type } = this.addresses.followTexel(texture, rest.slice(0, -1), visit);
    const draft = { role: 'write', site: context.site, label: this.recorder.textOf(texture) } as const;
    this.recorder.logInPassing(value, type, 'write', draft, () => visit(value), at);
  }

  /** The callee learns where each pointer and texture leads, and which call this is, from arguments added at the end. */
  private callFunction(node: Call, callee: NodeOf<'fn'>, context: Context): void {
    const { recorder } = this;
    const added = node.arguments.flatMap((argument, index) => {
      const type = recorder.program.declaredType(callee.params[index]);
      if (type.kind === 'ptr') return this.followPointer(argument, context);
      if (isWritableTexture(type)) return this.addresses.followTexture(argument);
      this.visit(argument, context);
      return [];
    });
    if (this.selection.wantsWithin(callee))
      added.push(
        `${recorder.addSite('call', node, context, { callee: nameOf(callee), belongsTo: context.statement })}u`,
      );
    const last = node.arguments.at(-1);
    if (added.length > 0)
      recorder.rewriter.insert(last?.end ?? node.end - 1, `${last ? ', ' : ''}${added.join(', ')}`);
  }

  private callSubgroupOperation(node: Call, builtin: string, context: Context): void {
    const { recorder } = this;
    const { site } = context;
    const type = concretize(recorder.program.typeOf(node));
    const operands: NonNullable<Slot['operands']> = [];
    recorder.logInPassing(
      node,
      type,
      'result',
      { role: 'result', site, label: recorder.textOf(node), builtin, operands },
      () =>
        node.arguments.forEach((argument, index) => {
          // The lane of a broadcast has to stay a constant.
          if (index > 0 && !this.isRuntime(argument))
            return void operands.push({ constant: recorder.program.evaluate(argument) });
          const own =
            index > 0
              ? recorder.program.typeOf(argument)
              : builtin === 'subgroupBallot'
                ? scalarType('bool')
                : type;
          const draft = { role: 'operand', site, label: recorder.textOf(argument) } as const;
          operands.push({
            slot: recorder.logInPassing(argument, own, 'value', draft, () => this.visit(argument, context)),
          });
        }),
    );
  }

  private callAtomic(node: Call, builtin: string, context: Context): void {
    const call = {
      node,
      builtin,
      site: context.site,
      visit: (part: Expression) => this.visit(part, context),
    };
    if (this.selection.watchesStorage) return this.atomics.watch(call);
    if (context.site !== undefined) return this.atomics.trace(call);
    this.atomics.skip(call);
    if (builtin !== 'atomicLoad')
      this.unlogged.addWrite(this.addresses.declarationUnder(node.arguments[0]), context);
  }
}

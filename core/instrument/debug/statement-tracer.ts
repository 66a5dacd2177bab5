// Rewrites functions so that each statement logs its start, and then what it wrote. Nothing is moved or
// evaluated twice: text is put around what the user wrote, and only updates that cannot be read back are spelled out.
import type { Site } from '../../trace/format';
import { usesBarriers } from '../../wgsl/reach';
import {
  calleeOf,
  type Declaration,
  descendants,
  type Expression,
  type Loop,
  nameOf,
  type NodeOf,
  ofKind,
  startOf,
  type Statement,
  type SyntaxNode,
  type Type,
} from '../../wgsl/syntax';
import { scalarType } from '../../wgsl/types';
import { prependStatements } from '../edits';
import { Addresses } from './addresses';
import { AssignmentTracer, type WriteContext } from './assignment-tracer';
import { ExpressionTracer, type Selection } from './expression-tracer';
import { type Recorder, type Span, statementsOf } from './recorder';
import { UnloggedWrites } from './unlogged-writes';
import { isLoggable } from './value-functions';

interface Scope extends WriteContext {
  returnType: Type | undefined;
  /** The loop that a `break` here would leave. In a `switch` there is none. */
  breaks?: number;
  /** Whether the function is the entry point, and so runs once. */
  isEntry: boolean;
}

export class StatementTracer {
  readonly addresses: Addresses;
  readonly unlogged: UnloggedWrites;
  private readonly expressions: ExpressionTracer;
  private readonly assignments: AssignmentTracer;
  /** The variables of the blocks that are open, whose scopes have no end yet. */
  private readonly declared: [number, number][] = [];

  constructor(
    private readonly recorder: Recorder,
    private readonly selection: Selection,
  ) {
    this.addresses = new Addresses(recorder);
    this.unlogged = new UnloggedWrites(recorder);
    this.expressions = new ExpressionTracer(recorder, this.addresses, selection, this.unlogged);
    this.assignments = new AssignmentTracer(
      recorder,
      this.addresses,
      this.expressions,
      selection,
      this.unlogged,
    );
  }

  /** `globals` are logged on entry, as they start with values of their own. */
  traceFunction(fn: NodeOf<'fn'>, entry?: { globals: Declaration[] }): void {
    const { recorder, selection } = this;
    const { program, rewriter } = recorder;
    const scope: Scope = {
      owner: nameOf(fn),
      loops: [],
      isEntry: entry !== undefined,
      returnType: fn.returnType && program.typeOf(fn.returnType),
    };
    const isLogged = selection.wantsWithin(fn);
    const added = fn.params.flatMap((parameter) => this.addresses.shadowParameterOf(parameter) ?? []);
    if (isLogged && !entry) added.push('lanescope_call: u32');
    const last = fn.params.at(-1);
    if (added.length > 0)
      rewriter.insert(
        last?.end ?? program.offsetAfter('(', fn.name.end),
        `${last ? ', ' : ''}${added.join(', ')}`,
      );

    this.inScope(() => {
      if (isLogged) {
        const first = recorder.tables.sites.length;
        const site = entry ? `${recorder.addSite('entry', fn.name, scope)}u` : 'lanescope_call';
        const values = [...fn.params, ...(entry?.globals ?? [])].map((declaration) =>
          this.noteOf(declaration, undefined, first),
        );
        prependStatements(
          rewriter,
          program,
          fn.body,
          statementsOf(`${selection.structure}(${site})`, ...values),
        );
      }
      this.visit(fn.body, scope);
    });
  }

  private visit(node: Statement | undefined, scope: Scope): void {
    switch (node?.kind) {
      case 'block':
        return this.inScope(() => node.body.forEach((statement) => this.visit(statement, scope)));
      case 'continuing':
        return this.visit(node.body, scope);
      case 'let':
      case 'var':
        return this.declare(node, this.begin(node, node, scope));
      case 'assign':
      case 'increment':
      case 'decrement':
        return this.assignments.assign(node, this.begin(node, node, scope));
      case 'call':
        return this.expressions.visit(node.call, this.begin(node, node, scope));
      case 'if':
        this.decide('statement', { start: node.start, end: node.condition.end }, node.condition, scope);
        return [node.body, node.else].forEach((branch) => this.visit(branch, scope));
      case 'switch':
        return this.visitSwitch(node, scope);
      case 'for':
      case 'while':
      case 'loop':
        return this.inScope(() => this.visitLoop(node, scope));
      case 'break':
        if (node.condition)
          return this.decide('break', node, node.condition, scope, { belongsTo: scope.loops.at(-1) });
        return void this.begin(node, node, scope, 'break', { belongsTo: scope.breaks });
      case 'continue':
        return void this.begin(node, node, scope, 'continue');
      case 'return':
        return this.logValue(node.value, scope.returnType, 'return', this.begin(node, node, scope, 'return'));
      default:
        return;
    }
  }

  /** Logs the start of a statement, if it is wanted. `part` is what the statement itself evaluates. */
  private begin(
    span: Span,
    part: SyntaxNode,
    scope: Scope,
    kind?: Site['kind'],
    more?: Partial<Site>,
  ): Scope {
    if (scope.header) return scope;
    if (!this.selection.wants(span, part)) return { ...scope, site: undefined, statement: undefined };
    const builtins = new Set(
      ofKind(descendants(part), 'call-expression').map((call) => calleeOf(call).originalName),
    );
    const site = this.recorder.addSite(
      kind ?? (usesBarriers({ builtins }) ? 'barrier' : 'statement'),
      span,
      scope,
      more,
    );
    this.recorder.rewriter.insert(startOf(span), ` ${this.selection.step}(${site}u); `);
    return { ...scope, site, statement: site };
  }

  /** A condition logs its own start, as no statement can stand before an `else if` or a `break if`. */
  private decide(
    kind: Site['kind'],
    span: Span,
    condition: Expression,
    scope: Scope,
    more?: Partial<Site>,
  ): void {
    if (!this.selection.wants(span, condition))
      return this.expressions.visit(condition, { ...scope, site: undefined, statement: undefined });
    const site = this.recorder.addSite(kind, span, scope, more);
    this.test(condition, [`${this.selection.step}(${site}u)`], { ...scope, site, statement: site });
  }

  private test(condition: Expression, before: string[], scope: Scope): void {
    this.recorder.wrap(condition, before.map((call) => ` lanescope_then(${call}, `).join(''), () => {
      this.logValue(condition, scalarType('bool'), 'condition', scope);
      return ')'.repeat(before.length);
    });
  }

  private logValue(
    node: Expression | undefined,
    type: Type | undefined,
    role: 'condition' | 'return',
    scope: Scope,
  ): void {
    if (!node) return;
    const visit = (): void => this.expressions.visit(node, scope);
    if (scope.site === undefined || !type) visit();
    else
      this.recorder.logInPassing(
        node,
        type,
        'value',
        { role, site: scope.site, label: role === 'return' ? role : '' },
        visit,
      );
  }

  private visitSwitch(node: NodeOf<'switch'>, scope: Scope): void {
    const { selector, clauses } = node;
    const type = this.expressions.isRuntime(selector) ? this.recorder.program.typeOf(selector) : undefined;
    this.logValue(selector, type, 'condition', this.begin({ ...node, end: selector.end }, selector, scope));
    for (const { selectors, body } of clauses) {
      const inSharedCase = scope.inSharedCase || selectors.length > 1 || selectors[0] === 'default';
      this.visit(body, { ...scope, breaks: undefined, inSharedCase });
    }
  }

  private visitLoop(node: Loop, outer: Scope): void {
    const { recorder, selection } = this;
    const { init, update } = node.kind === 'for' ? node : { init: undefined, update: undefined };
    const condition = node.kind === 'loop' ? undefined : node.condition;
    const header = { ...node, end: node.body.start };
    if (init) this.visit(init, { ...this.begin({ ...node, end: init.end }, init, outer), header });

    const wantsHeader = selection.wants(header, condition, update);
    const head =
      wantsHeader || selection.wantsWithin(node) ? recorder.addSite('loop', header, outer) : undefined;
    const loops =
      head === undefined ? outer.loops : (recorder.tables.sites[head].loops = [...outer.loops, head]);
    const isWanted = head !== undefined && wantsHeader;
    const site = isWanted ? head : undefined;
    const scope: Scope = { ...outer, loops, breaks: head, site, statement: site };

    // Nothing can follow the update, so the next trip logs the variable that it changed.
    const counter = isWanted ? this.assignments.counterOf(update, head) : undefined;
    const start =
      head === undefined
        ? []
        : [`${isWanted ? selection.step : selection.structure}(${head}u)`, counter?.note ?? []].flat();
    if (condition) this.test(condition, start, scope);
    else prependStatements(recorder.rewriter, recorder.program, node.body, statementsOf(...start));

    const continuing = node.kind === 'loop' ? node.continuing : undefined;
    for (const statement of node.body.body) if (statement !== continuing) this.visit(statement, scope);
    this.visit(continuing, scope);
    if (counter) counter.parts.forEach((part) => this.expressions.visit(part, scope));
    else this.visit(update, { ...scope, header });
  }

  private declare(node: NodeOf<'let' | 'var'>, scope: Scope): void {
    const { recorder } = this;
    const { init } = node;
    const { site, header } = scope;
    const type = recorder.program.declaredType(node);
    const visit = (): void => init && this.expressions.visit(init, scope);
    if (type.kind === 'ptr' && init) {
      const at = this.expressions.followPointer(init, scope);
      if (header) return this.addresses.inlineShadow(node, at);
      return recorder.rewriter.insert(node.end, ` let ${this.addresses.shadowOf(node)} = ${at};`);
    }
    const variable = this.enter(node, site ?? recorder.tables.sites.length);
    if (site === undefined || variable === undefined) {
      // Only a declaration that runs again has earlier values to outdate.
      if (!scope.isEntry || scope.loops.length > 0) this.unlogged.addWrite(node, scope);
      return visit();
    }

    const draft = { role: 'write', site, label: nameOf(node), variable } as const;
    if (!init) {
      const zeroed = ` lanescope_zeroed(${recorder.addSlot(draft, type, [])}u); `;
      recorder.rewriter.insert(header ? startOf(header) : node.end, zeroed);
    } else if (isLoggable(type)) recorder.logInPassing(init, type, 'value', draft, visit);
    else {
      visit();
      this.assignments.logAfter(node, node, this.addresses.addressOf(node), scope);
    }
  }

  /** A call that logs the whole of a variable. With `from`, the variable comes into scope at that site. */
  private noteOf(declaration: Declaration, site: number | undefined, from?: number): string | undefined {
    const { recorder } = this;
    const variable =
      from === undefined || declaration.kind === 'gvar'
        ? recorder.variableOf(declaration)
        : this.enter(declaration, from);
    const label = nameOf(declaration);
    return variable === undefined
      ? undefined
      : recorder.logCall(label, recorder.program.declaredType(declaration), 'note', {
          role: 'write',
          site,
          label,
          variable,
        });
  }

  private enter(declaration: Declaration, site: number): number | undefined {
    const variable = this.recorder.variableOf(declaration);
    if (variable !== undefined) this.declared.push([variable, site]);
    return variable;
  }

  private inScope(work: () => void): void {
    const { sites, variables } = this.recorder.tables;
    const outer = this.declared.length;
    work();
    for (const [variable, first] of this.declared.splice(outer))
      variables[variable].scope = [first, sites.length - 1];
  }
}

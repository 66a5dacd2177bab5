// Lowers the module-scope variables and the functions of a pass. constants.ts lowers its constants.
import { texelLayoutOf } from '../../data/texture';
import type { PlannedPass } from '../../kernel/plan';
import type { Bytes } from '../../schema';
import { withSize } from '../../wgsl/layout';
import { type Declaration, nameNodeOf, nameOf, type NodeOf, type Type } from '../../wgsl/syntax';
import { concretize, elementKindOf } from '../../wgsl/types';
import { formatCount } from '../../wording';
import type { Instruction, Unit } from '../ir';
import { addressedVariables } from './addressed';
import { Constants } from './constants';
import type { Module } from './expressions';
import { type Loaded, wholeOf } from './memory';
import { Routines } from './routines';
import { requireAssertion } from './statements';
import type { Reference, Term } from './terms';
import { samplerTerm, textureTerm } from './texels';

/** The instructions of a pass, bound to the given contents of its buffers. */
export function lowerPass(pass: PlannedPass, buffers: Map<string, Bytes>): Unit {
  return new PassModule(pass, buffers).lower();
}

class PassModule extends Constants implements Module {
  private readonly routines = new Routines(this);
  private readonly addressed: Set<Declaration>;
  /** Gives private variables their first values. */
  private readonly prologue: Instruction[][] = [];

  constructor(
    private readonly pass: PlannedPass,
    private readonly buffers: Map<string, Bytes>,
  ) {
    super(pass.program, 'The reference cannot run');
    this.addressed = addressedVariables(pass.program, pass.entry);
  }

  lower(): Unit {
    const { code, pass } = this;
    for (const assertion of pass.program.globals('assert'))
      code.at(assertion, () => requireAssertion(code, this.expressions, assertion));
    const body = this.routines.lowerEntry(pass.entry.declaration);
    const entry = { id: code.newId(), body: [...this.prologue.flat(), ...body] };
    code.at(pass.entry.declaration.name, () => code.addRoutine(entry));
    return code.unit;
  }

  override call(callee: NodeOf<'fn'>, given: Loaded[]): Loaded {
    return this.routines.call(callee, given);
  }

  declare(variable: NodeOf<'var' | 'gvar'>, first: Loaded | undefined): Reference {
    const { code, memory } = this;
    const type = variable.name.typeRef || !first ? this.typeOf(variable) : concretize(first.type);
    const name = nameOf(variable);
    const isPrivate = variable.kind === 'gvar';
    // The check for unwritten elements watches memory, so private arrays go there.
    const needsAddress = this.addressed.has(variable) || (isPrivate && !elementKindOf(type));
    const storage = needsAddress
      ? memory.allocate(type, name, isPrivate ? 'private' : 'function')
      : memory.reserve(type, name);
    code.at(nameNodeOf(variable), () => (first ? memory.store(storage, first) : memory.clear(storage)));
    return storage;
  }

  private typeOf(declaration: Declaration): Type {
    return this.code.program.declaredType(declaration);
  }

  protected override variable(declaration: Declaration): Term {
    if (declaration.kind !== 'gvar') return super.variable(declaration);
    const { code, memory } = this;
    const name = nameOf(declaration);
    const space = declaration.template?.[0]?.name;
    if (space === 'workgroup') return memory.allocate(this.typeOf(declaration), name, space);
    if (space === 'private') {
      let storage: Reference | undefined;
      this.prologue.push(
        code.collect(() => (storage = this.declare(declaration, this.expressions.initializer(declaration)))),
      );
      return storage!;
    }

    const binding = this.pass.bindings.find(({ resource }) => resource.declaration === declaration);
    const type = this.typeOf(declaration);
    if (binding?.sampler) return samplerTerm(code, name, type, binding.sampler);
    const contents = binding && this.buffers.get(binding.buffer);
    const declared = binding?.texture ? texelLayoutOf(binding.texture) : binding?.resource.layout;
    if (!contents || !declared) return code.cannotRun(`${name}, which is not in a buffer`);
    const layout = withSize(declared, contents.length, 1);
    if (layout.size > contents.length)
      code.invalid(
        `${name} needs ${formatCount(layout.size)} bytes, and ${binding.buffer} has ${formatCount(contents.length)}.`,
      );
    const access = binding.resource.writable ? 'storage' : 'read-only';
    const twin = code.unit.variables.find(({ buffer }) => buffer === binding.buffer);
    if (twin && [twin.space, access].includes('storage'))
      code.invalid(
        `${name} and ${twin.name} are both bound to ${binding.buffer}, which WebGPU allows only if neither can be written.`,
      );
    const { buffer, texture } = binding;
    const variable = code.variable({ name, space: access, layout, buffer, contents, texture });
    return texture ? textureTerm(variable, type, texture) : wholeOf(variable, type);
  }
}

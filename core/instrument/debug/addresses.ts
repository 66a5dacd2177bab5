// Generates WGSL that computes the address of a reference or a pointer, as a pair: variable id and scalar index.
// An index out of bounds is clamped, and flagged in the variable id.
// Each named pointer gets a shadow variable that holds this pair. A storage texture's shadow holds its size and id.
import { TEXEL_FORMATS } from '../../wgsl/texel-formats';
import { handleOf } from '../../wgsl/handles';
import {
  type Declaration,
  type Expression,
  nameOf,
  rootOf,
  type Type,
  typeToString,
} from '../../wgsl/syntax';
import { childCountOf, childTypeOf, scalarCountOf, vectorType } from '../../wgsl/types';
import type { Recorder } from './recorder';

const NOWHERE = 'vec2<u32>(0xffffffffu, 0u)';

export interface Address {
  at: string;
  /** WGSL for the same reference, with no side effect. It is valid once the original has been evaluated. */
  again: string;
  /** The type of the value at the address. */
  type: Type;
}

export class Addresses {
  /** How many index values the rewritten code saves in `lanescope_indices`. */
  indices = 0;
  private readonly shadows = new Map<Declaration, string>();

  constructor(private readonly recorder: Recorder) {}

  shadowOf(declaration: Declaration): string {
    const name = this.shadows.get(declaration) ?? `lanescope_at_${this.shadows.size}`;
    this.shadows.set(declaration, name);
    return name;
  }

  /** The declaration of a parameter's shadow, if it leads to memory that the function may write. */
  shadowParameterOf(parameter: Declaration): string | undefined {
    const type = this.recorder.program.declaredType(parameter);
    if (type.kind === 'ptr') return `${this.shadowOf(parameter)}: vec2<u32>`;
    return isWritableTexture(type) ? `${this.shadowOf(parameter)}: vec4<u32>` : undefined;
  }

  /** WGSL for the size and the variable id of a storage texture, which is a binding or a parameter. */
  followTexture(texture: Expression): string {
    const declaration = this.declarationUnder(texture);
    if (declaration?.kind === 'param') return this.shadowOf(declaration);
    const size = declaration && this.recorder.bindingOf(declaration)?.texture?.size;
    return size ? `vec4<u32>(${size.join(', ')}, ${this.recorder.variableOf(declaration)})` : 'vec4<u32>()';
  }

  /** Does without a shadow variable, where no statement can declare one. The saved indices in `at` stay valid. */
  inlineShadow(pointer: Declaration, at: string): void {
    this.shadows.set(pointer, `(${at})`);
  }

  /** Returns the address of `node`, and rewrites its indices to be saved. `visit` rewrites the inside of an index. */
  follow(node: Expression, visit: (index: Expression) => void): Address {
    const { program } = this.recorder;
    switch (node.kind) {
      case 'parenthesized-expression':
      case 'unary-expression':
        return this.follow(node.expression, visit);
      case 'component-expression': {
        const { at, again, type: whole } = this.follow(node.base, visit);
        const type = childTypeOf(whole, 0) ?? whole;
        const index = this.keep(node.access, visit);
        const count = childCountOf(whole);
        const length = Number.isFinite(count) ? `${count}u` : `arrayLength(&${again})`;
        const scalars = `${scalarCountOf(type)}u`;
        // The compiler has checked a constant index against a fixed length.
        const isChecked = Number.isFinite(count) && program.numberOf(node.access) !== undefined;
        return {
          at: isChecked
            ? `${at} + vec2(0u, ${index} * ${scalars})`
            : `lanescope_element(${at}, ${index}, ${length}, ${scalars})`,
          again: `${again}[${index}]`,
          type,
        };
      }
      case 'component-member-expression':
        return memberOf(this.follow(node.base, visit), node.access.name);
      default: {
        const declaration = node.kind === 'ref' ? program.declarationOf(node.ident) : undefined;
        return declaration
          ? this.addressOf(declaration)
          : (visit(node), { at: NOWHERE, again: '', type: { kind: 'unknown' } });
      }
    }
  }

  /** Returns the address of a texel. That is `NOWHERE` if it is out of bounds. */
  followTexel(
    texture: Expression,
    coordinates: Expression[],
    visit: (index: Expression) => void,
  ): Omit<Address, 'again'> {
    const { program } = this.recorder;
    const handle = handleOf(program.typeOf(texture));
    const type = vectorType(4, handle?.kind === 'storage' ? TEXEL_FORMATS[handle.format].kind : 'f32');
    const [x, y = '0u', z = '0u'] = coordinates.flatMap((each) => this.keepComponents(each, visit));
    return { at: `lanescope_texel(${this.followTexture(texture)}, vec3(${x}, ${y}, ${z}))`, type };
  }

  /** Whether other invocations can write what a reference leads to. */
  isShared(reference: Expression): boolean {
    return ['storage', 'workgroup'].includes(this.spaceOf(reference) ?? '');
  }

  spaceOf(reference: Expression): string | undefined {
    const { program } = this.recorder;
    const declaration = this.declarationUnder(reference);
    const type = declaration && program.declaredType(declaration);
    if (type?.kind === 'ptr') return type.space;
    if (declaration?.kind !== 'gvar') return undefined;
    return this.recorder.bindingOf(declaration) ? 'storage' : declaration.template?.[0]?.name;
  }

  /** The variable or the pointer that a reference starts from. */
  declarationUnder(reference: Expression): Declaration | undefined {
    const root = rootOf(reference);
    return root.kind === 'ref' ? this.recorder.program.declarationOf(root.ident) : undefined;
  }

  private keepComponents(index: Expression, visit: (index: Expression) => void): string[] {
    const type = this.recorder.program.typeOf(index);
    if (type.kind !== 'vector') return [this.keep(index, visit)];
    const first = this.indices;
    this.indices += type.size;
    const helper = `lanescope_index_vec${type.size}${type.elem.scalar === 'u32' ? 'u' : 'i'}`;
    this.recorder.wrap(index, `${helper}(`, () => (visit(index), `, ${first}u)`));
    return Array.from({ length: type.size }, (_, axis) => `lanescope_indices[${first + axis}]`);
  }

  /** The address of a whole variable, or of what a pointer points to. */
  addressOf(declaration: Declaration): Address {
    const name = nameOf(declaration);
    const type = this.recorder.program.declaredType(declaration);
    if (type.kind === 'ptr')
      return { at: this.shadows.get(declaration) ?? NOWHERE, again: `(*${name})`, type: type.elem };
    const variable = this.recorder.variableOf(declaration);
    return { at: variable === undefined ? NOWHERE : `vec2(${variable}u, 0u)`, again: name, type };
  }

  /** Rewrites an integer to be saved, and returns WGSL that reads it back as a `u32`. */
  keep(index: Expression, visit: (index: Expression) => void): string {
    const { program } = this.recorder;
    const constant = program.numberOf(index);
    if (constant !== undefined) return `${constant >>> 0}u`;
    const nth = this.indices++;
    const kind = typeToString(program.typeOf(index)) === 'u32' ? 'u32' : 'i32';
    this.recorder.wrap(index, `lanescope_index_${kind}(`, () => (visit(index), `, ${nth}u)`));
    return `lanescope_indices[${nth}]`;
  }
}

export function isWritableTexture(type: Type): boolean {
  const handle = handleOf(type);
  return handle?.kind === 'storage' && handle.access !== 'read';
}

/** A swizzle of several components gets the address of its whole vector. */
export function memberOf({ at, again, type }: Address, name: string): Address {
  if (type.kind === 'vector' && name.length > 1) return { at, again, type };
  const index =
    type.kind === 'struct'
      ? type.members.findIndex((member) => member.name === name)
      : 'xyzwrgba'.indexOf(name) % 4;
  const before =
    type.kind === 'struct'
      ? type.members.slice(0, index).reduce((sum, member) => sum + scalarCountOf(member.type), 0)
      : index;
  return {
    at: `${at} + vec2(0u, ${before}u)`,
    again: `${again}.${name}`,
    type: childTypeOf(type, index) ?? type,
  };
}

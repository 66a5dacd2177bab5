import {
  bindIdents,
  type ModuleResolver,
  parseSrcModule,
  type WeslAST,
  wgslStandardAttributes,
} from 'wesl/core';
import { messageOf, refuse } from '../problem';
import { repairPrecedence } from './precedence';
import { repairShadowing } from './shadowing';
import { requireShallow } from './nesting';
import { sourceFile, type Sources } from './source';

// wesl binds no names in an attribute that it does not know, and drops it when it links.
wgslStandardAttributes.add('subgroup_size');

const SHADER_EXTENSION = /\.w[ge]sl$/i;

export function isShaderFile(name: string): boolean {
  return SHADER_EXTENSION.test(name);
}

/** Finds WESL modules among a kernel's files: `package::a::b` is `a/b.wgsl` or `a/b.wesl`. */
export class Modules implements ModuleResolver {
  /** The files that imports asked for, found or not. */
  readonly requested = new Set<string>();
  private readonly parsed = new Map<string, WeslAST>();

  constructor(private readonly sources: Sources) {}

  parse(file: string): WeslAST {
    const known = this.parsed.get(file);
    if (known) return known;
    requireShallow(sourceFile(file, this.sources[file]));
    const modulePath = ['package', ...file.replace(SHADER_EXTENSION, '').split('/')].join('::');
    const tree = parseSrcModule({ modulePath, debugFilePath: file, src: this.sources[file] });
    repairPrecedence(tree.moduleElem);
    repairShadowing(tree.moduleElem);
    this.parsed.set(file, tree);
    return tree;
  }

  resolveModule(modulePath: string): WeslAST | undefined {
    const root = [...this.parsed.values()].find((tree) => tree.srcModule.modulePath === modulePath);
    if (root) return root;
    const [scope, ...path] = modulePath.split('::');
    if (scope !== 'package') return undefined;
    for (const file of [`${path.join('/')}.wgsl`, `${path.join('/')}.wesl`]) {
      this.requested.add(file);
      if (Object.hasOwn(this.sources, file)) return this.parse(file);
    }
    return undefined;
  }

  /** Resolves the names in `file` as far as they go; half-written code is welcome. */
  bind(file: string): ReturnType<typeof bindIdents> {
    try {
      return bindIdents({
        rootAst: this.parse(file),
        resolver: this,
        lenient: true,
        accumulateUnbound: true,
      });
    } catch (error) {
      return refuse(`Lanescope cannot read ${file}: ${messageOf(error)}`, { kind: 'unreadable' });
    }
  }
}

/** Cheap, and never wrongly false: every import has a path, and plain WGSL has `::` only in comments. */
export function mayImport(text: string): boolean {
  return text.includes('::');
}

/** The files that `file` imports through those already in `sources`, with both spellings of any missing one. */
export function importedFiles(sources: Sources, file: string): string[] {
  if (!mayImport(sources[file])) return [];
  const modules = new Modules(sources);
  modules.bind(file);
  return [...modules.requested];
}

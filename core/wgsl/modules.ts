import {
  bindIdents,
  type ModuleResolver,
  parseSrcModule,
  type WeslAST,
  wgslStandardAttributes,
} from 'wesl/core';
import { messageOf, ProblemError, refuse } from '../problem';
import { repairPrecedence } from './precedence';
import { conditionsOf } from './preprocessor/defines';
import { joinPath } from './preprocessor/paths';
import type { Composition } from './preprocessor/preprocess';
import { repairShadowing } from './shadowing';
import { requireShallow } from './nesting';
import { sourceFile, type Sources, type SourceText } from './source';

// wesl binds no names in an attribute that it does not know, and drops it when it links.
wgslStandardAttributes.add('subgroup_size');

const SHADER_EXTENSION = /\.w[ge]sl$/i;

export function isShaderFile(name: string): boolean {
  return SHADER_EXTENSION.test(name);
}

/** Finds WESL modules: `package::a::b` is `a/b.wgsl` or `a/b.wesl`, beside the kernel or in an include folder. */
export class Modules implements ModuleResolver {
  /** The files that imports asked for, found or not. */
  readonly requested = new Set<string>();
  private readonly parsed = new Map<string, WeslAST>();

  constructor(
    private readonly sources: Sources,
    private readonly composition: Composition = {},
    private readonly textOf = (file: string): SourceText => sourceFile(file, sources[file]),
  ) {}

  parse(
    file: string,
    modulePath = `package::${file.replace(SHADER_EXTENSION, '').replaceAll('/', '::')}`,
  ): WeslAST {
    const known = this.parsed.get(file);
    if (known) return known;
    const source = this.textOf(file);
    requireShallow(source);
    const tree = parseSrcModule({ modulePath, debugFilePath: file, src: source.text });
    repairPrecedence(tree.moduleElem);
    repairShadowing(tree.moduleElem);
    this.parsed.set(file, tree);
    return tree;
  }

  resolveModule(modulePath: string): WeslAST | undefined {
    const root = [...this.parsed.values()].find((tree) => tree.srcModule.modulePath === modulePath);
    if (root) return root;
    const [scope, ...path] = modulePath.split('::');
    const { includeFolders = [] } = this.composition;
    // Another package is a folder of its name in an include folder.
    const [stem, folders] =
      scope === 'package'
        ? [path.join('/') || 'package', ['', ...includeFolders]]
        : [[scope, ...path].join('/'), includeFolders];
    for (const file of folders.flatMap((folder) =>
      ['wgsl', 'wesl'].map((kind) => joinPath(folder, `${stem}.${kind}`)),
    )) {
      this.requested.add(file);
      if (Object.hasOwn(this.sources, file)) return this.parse(file, modulePath);
    }
    return undefined;
  }

  /** Resolves the names in `file` as far as they go; half-written code is welcome. */
  bind(file: string): ReturnType<typeof bindIdents> {
    try {
      return bindIdents({
        rootAst: this.parse(file),
        resolver: this,
        conditions: conditionsOf(this.composition.defines),
        lenient: true,
        accumulateUnbound: true,
      });
    } catch (error) {
      if (error instanceof ProblemError) throw error;
      return refuse(`Lanescope cannot read ${file}: ${messageOf(error)}`, { kind: 'unreadable' });
    }
  }
}

/** Cheap, and never wrongly false: every import has a path, and plain WGSL has `::` only in comments. */
export function mayImport(text: string): boolean {
  return text.includes('::');
}

/** The files that `file` imports through those already in `sources`, with both spellings of any missing one. */
export function importedFiles(sources: Sources, file: string, composition?: Composition): string[] {
  if (!mayImport(sources[file])) return [];
  const modules = new Modules(sources, composition);
  modules.bind(file);
  return [...modules.requested];
}

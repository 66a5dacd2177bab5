// From a kernel's files to one WGSL text: line directives in each file first, and then WESL's linker.
import { linkRegistry, type SrcMap } from 'wesl/core';
import { messageOf, type Place, type Problem, ProblemError, refuse } from '../problem';
import { importedFiles, mayImport, Modules } from './modules';
import { withoutComments } from './preprocessor/comments';
import { conditionsOf } from './preprocessor/defines';
import { type Composition, preprocess, readFrom, type Reading } from './preprocessor/preprocess';
import type { Sources, SourceText } from './source';

const CONDITIONAL = /@\s*if\b/;

type Texts = Map<string, SourceText>;

const sourcesOf = (texts: Texts): Sources =>
  Object.fromEntries(Array.from(texts, ([name, { text }]) => [name, text]));

/** Files go in front of the root alone, and not of the modules that it imports. */
const compositionOf = (name: string, root: string, composition: Composition): Composition =>
  name === root ? composition : { ...composition, prepend: [] };

/** `file` and the WESL modules that it imports, each preprocessed. Empty if there is no such file. */
export function* readModules(file: string, composition: Composition): Reading<Texts> {
  const texts: Texts = new Map();
  const tried = new Set<string>();
  for (let names = [file]; names.length > 0;) {
    for (const name of names) {
      tried.add(name);
      const text = yield name;
      if (text !== undefined)
        texts.set(name, yield* preprocess(name, text, compositionOf(name, file, composition)));
    }
    const wanted = texts.has(file) ? importedFiles(sourcesOf(texts), file, composition) : [];
    names = wanted.filter((name) => !tried.has(name));
  }
  return texts;
}

/** The WGSL that `file` stands for, which for plain WGSL is its own text. */
export function compose(sources: Sources, file: string, composition: Composition = {}): SourceText {
  const texts: Texts = new Map();
  const textOf = (name: string): SourceText => {
    const text =
      texts.get(name) ??
      readFrom(sources, preprocess(name, sources[name], compositionOf(name, file, composition)));
    texts.set(name, text);
    return text;
  };
  const plain = textOf(file);
  const isConditional = CONDITIONAL.test(plain.text) && CONDITIONAL.test(withoutComments(plain.text));
  if (!isConditional && !mayImport(plain.text)) return plain;

  const modules = new Modules(sources, composition, textOf);
  const root = modules.parse(file);
  const { unbound = [] } = modules.bind(file);
  if (!isConditional && root.imports.length === 0 && modules.requested.size === 0) return plain;

  const placeIn = (name: string, start: number, end: number): Place | undefined =>
    textOf(name).locate(start, end - start);
  const syntaxErrors = [...texts.keys()].flatMap((name) =>
    modules.parse(name).diagnostics.map(({ severity, message, start, end }): Problem => ({
      severity,
      message,
      place: placeIn(name, start, end),
    })),
  );
  if (syntaxErrors.length > 0) throw new ProblemError(syntaxErrors);
  for (const { path, srcModule, start, end } of unbound) {
    refuse(`"${path.join('::')}" is not declared.${hintFor(path)}`, {
      place: placeIn(srcModule.debugFilePath, start, end),
    });
  }

  try {
    const conditions = conditionsOf(composition.defines);
    const map = linkRegistry({ resolver: modules, rootModuleName: root.srcModule.modulePath, conditions });
    return linkedText(map, texts);
  } catch (error) {
    return refuse(`The imports cannot be linked: ${messageOf(error)}`, { place: plain.locate(0, 0) });
  }
}

function hintFor([scope, ...rest]: string[]): string {
  if (rest.length === 0) return '';
  const where =
    scope === 'package' || scope === 'super' ? "the package's root" : `the folder that holds ${scope}/`;
  return ` No file of the kernel's folder declares it. Name ${where} under "includeFolders" in the setup, or with --include FOLDER.`;
}

function linkedText(map: SrcMap, texts: Texts): SourceText {
  return {
    text: map.dest.text,
    locate(offset: number, length: number): Place | undefined {
      const start = map.destToSrc(offset);
      if (start.src.path === undefined) return undefined;
      const last = map.destToSrc(offset + Math.max(length - 1, 0));
      const span = last.src.path === start.src.path ? last.position + 1 - start.position : 1;
      return texts.get(start.src.path)?.locate(start.position, Math.max(span, 1));
    },
  };
}

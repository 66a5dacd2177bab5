import { linkRegistry, type SrcMap } from 'wesl/core';
import { messageOf, type Place, type Problem, ProblemError, refuse } from '../problem';
import { mayImport, Modules } from './modules';
import { type Sources, type SourceFile, sourceFile, type SourceText } from './source';

/** The WGSL that `file` stands for: its own text, or with WESL imports, the linked whole. */
export function compose(sources: Sources, file: string): SourceText {
  const plain = sourceFile(file, sources[file]);
  if (!mayImport(plain.text)) return plain;

  const modules = new Modules(sources);
  const root = modules.parse(file);
  const { unbound = [] } = modules.bind(file);
  if (root.imports.length === 0 && modules.requested.size === 0) return plain;

  const placeIn = (name: string, start: number, end: number): Place =>
    sourceFile(name, sources[name]).locate(start, end - start);
  const files = [file, ...[...modules.requested].filter((name) => name !== file && name in sources)];
  const syntaxErrors = files.flatMap((name) =>
    modules.parse(name).diagnostics.map(({ severity, message, start, end }): Problem => ({
      severity,
      message,
      place: placeIn(name, start, end),
    })),
  );
  if (syntaxErrors.length > 0) throw new ProblemError(syntaxErrors);
  for (const { path, srcModule, start, end } of unbound) {
    const hint = path.length > 1 ? ` No file of the kernel's folder declares it.` : '';
    refuse(`"${path.join('::')}" is not declared.${hint}`, {
      place: placeIn(srcModule.debugFilePath, start, end),
    });
  }

  try {
    return linkedText(linkRegistry({ resolver: modules, rootModuleName: root.srcModule.modulePath }));
  } catch (error) {
    return refuse(`The imports cannot be linked: ${messageOf(error)}`, { place: plain.locate(0, 0) });
  }
}

function linkedText(map: SrcMap): SourceText {
  const files = new Map<string, SourceFile>();
  return {
    text: map.dest.text,
    locate(offset: number, length: number): Place | undefined {
      const start = map.destToSrc(offset);
      if (start.src.path === undefined) return undefined;
      const last = map.destToSrc(offset + Math.max(length - 1, 0));
      const span = last.src.path === start.src.path ? last.position + 1 - start.position : 1;
      const file = files.get(start.src.path) ?? sourceFile(start.src.path, start.src.text);
      files.set(start.src.path, file);
      return file.locate(start.position, Math.max(span, 1));
    },
  };
}

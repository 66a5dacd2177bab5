// Hover, completion and go to definition.
import { type editor, type IMarkdownString, languages, type Position, Range } from 'monaco-editor/editor';
import { ProblemError } from '@core/problem';
import { BUILTIN_DOCS } from '@core/reference/builtins/docs';
import { type Completion, completionsAt } from '@core/wgsl/editor/completions';
import { describeLayout } from '@core/wgsl/editor/layout-table';
import { symbolAt, type SymbolInfo } from '@core/wgsl/editor/symbols';
import { Program } from '@core/wgsl/program';
import type { Sources } from '@core/wgsl/source';
import { documentOf, modelOf, rangeOf } from './models';
import { ENUMERANTS, KEYWORDS, TYPES, WGSL } from './wgsl-language';

const Kind = languages.CompletionItemKind;
const KINDS: Partial<Record<Completion['kind'], languages.CompletionItemKind>> = {
  fn: Kind.Function,
  struct: Kind.Struct,
  alias: Kind.Struct,
  const: Kind.Constant,
  override: Kind.Constant,
  member: Kind.Field,
};

/** Not the texts of a comparison, which no tab holds. */
const KERNEL_SOURCES = { language: WGSL, scheme: 'kernel' };

export function registerWgslHelp(): void {
  languages.registerHoverProvider(KERNEL_SOURCES, {
    provideHover: (model, position) => ({ contents: describe(symbolUnder(model, position)) }),
  });
  languages.registerDefinitionProvider(KERNEL_SOURCES, {
    provideDefinition(model, position) {
      const place = symbolUnder(model, position)?.declaration?.place;
      const target = place && modelOf(documentOf(model).tab, place.file);
      return target && { uri: target.uri, range: rangeOf(target, place) };
    },
  });
  languages.registerCompletionItemProvider(KERNEL_SOURCES, {
    triggerCharacters: ['.'],
    provideCompletionItems,
  });
}

/** Half-written code that the parser gives up on just gets no help. */
function consult<Answer>(
  model: editor.ITextModel,
  position: Position,
  ask: (sources: Sources, file: string, offset: number) => Answer,
): Answer | undefined {
  const { tab, name } = documentOf(model);
  const sources = Object.fromEntries(tab.sourceFiles.map((file) => [file, tab.documents[file].text]));
  try {
    return ask({ ...sources, [name]: model.getValue() }, name, model.getOffsetAt(position));
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

function symbolUnder(model: editor.ITextModel, position: Position): SymbolInfo | undefined {
  return consult(model, position, (sources, file, offset) => symbolAt(Program.sketch(sources, file), offset));
}

function describe(symbol: SymbolInfo | undefined): IMarkdownString[] {
  const { signature, comment, layout } = symbol?.declaration ?? {};
  const builtin = signature ? undefined : BUILTIN_DOCS.find(({ name }) => name === symbol?.name);
  const code = signature ?? builtin?.signature;
  return [
    code && `~~~~${WGSL}\n${code}\n~~~~`,
    // A comment is the user's text, not Markdown.
    comment?.replace(/[!-/:-@[-`{-~]/g, '\\$&') ?? builtin?.summary,
    layout && describeLayout(layout),
  ].flatMap((value) => (value ? [{ value }] : []));
}

function provideCompletionItems(model: editor.ITextModel, position: Position): languages.CompletionList {
  const { startColumn, endColumn } = model.getWordUntilPosition(position);
  const range = new Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
  const item = (label: string, kind: languages.CompletionItemKind, rest = {}): languages.CompletionItem => ({
    label,
    kind,
    range,
    insertText: label,
    ...rest,
  });
  const { isMember = false, completions = [] } = consult(model, position, completionsAt) ?? {};
  const own = completions.map(({ name, kind, detail }) =>
    item(name, KINDS[kind] ?? Kind.Variable, { detail, sortText: ` ${name}` }),
  );
  if (isMember) return { suggestions: own };
  return {
    suggestions: [
      ...own,
      ...BUILTIN_DOCS.map(({ name, signature, summary }) =>
        item(name, Kind.Function, { detail: signature, documentation: summary }),
      ),
      ...KEYWORDS.map((name) => item(name, Kind.Keyword)),
      ...TYPES.map((name) => item(name, Kind.TypeParameter)),
      ...ENUMERANTS.map((name) => item(name, Kind.EnumMember)),
    ],
  };
}

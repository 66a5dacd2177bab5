// Hovers and completions. Half-written code that the parser gives up on just gets no help.
import { unlessRefused } from '../problem';
import { constantEvaluator } from '../reference/lower/constants';
import { type Completions, completionsAt } from '../wgsl/editor/completions';
import { symbolAt, type SymbolInfo } from '../wgsl/editor/symbols';
import { Program } from '../wgsl/program';
import type { Sources } from '../wgsl/source';

export const editorHelp = {
  symbolAt: (sources: Sources, file: string, offset: number): SymbolInfo | undefined =>
    unlessRefused(() => symbolAt(Program.sketch(sources, file, constantEvaluator), offset)),
  completionsAt: (sources: Sources, file: string, offset: number): Completions | undefined =>
    unlessRefused(() => completionsAt(sources, file, offset, constantEvaluator)),
};

// Reading a kernel folds its constants with generated code, which the page's own policy forbids.
import { expose } from 'comlink';
import { unlessRefused } from '@core/problem';
import { constantEvaluator } from '@core/reference/lower/constants';
import { type Completions, completionsAt } from '@core/wgsl/editor/completions';
import { symbolAt, type SymbolInfo } from '@core/wgsl/editor/symbols';
import { Program } from '@core/wgsl/program';
import type { Sources } from '@core/wgsl/source';

/** Half-written code that the parser gives up on just gets no help. */
const help = {
  symbolAt: (sources: Sources, file: string, offset: number): SymbolInfo | undefined =>
    unlessRefused(() => symbolAt(Program.sketch(sources, file, constantEvaluator), offset)),
  completionsAt: (sources: Sources, file: string, offset: number): Completions | undefined =>
    unlessRefused(() => completionsAt(sources, file, offset, constantEvaluator)),
};
export type Help = typeof help;

expose(help);

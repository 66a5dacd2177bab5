// A pass rewritten so that its print and assert comments log rows, from any invocation of the dispatch.
import printHelpers from '@shaders/instrument/print.wgsl?raw';
import visitHelpers from '@shaders/instrument/visits.wgsl?raw';
import type { Plan } from '../../kernel/plan';
import { refuse } from '../../problem';
import type { ScalarKind } from '../../wgsl/layout';
import type { Program } from '../../wgsl/program';
import { reachOf, usesSubgroupOperations } from '../../wgsl/reach';
import { sideEffectOf } from '../../wgsl/side-effects';
import {
  descendants,
  type Expression,
  type NodeOf,
  ofKind,
  type Type,
  typeToString,
} from '../../wgsl/syntax';
import { concretize } from '../../wgsl/types';
import { LoggedPass } from './logged-pass';
import type { PrintComment } from '../print-comments';
import { type Indexing, indexingsIn, insertStrayTest } from './printed-indices';
import { isLoggable, loggedScalarsOf, ValueFunctions, WORD_BY_WORD } from './value-functions';

/** The log keeps this many rows for each comment in each pass. Further rows are only counted. */
export const MOST_PRINTED_ROWS = 4096;
export const ROW_HEADER_WORDS = 5;

export interface Printer {
  comment: PrintComment;
  /** A value that `mayStray` is followed by a word that says whether an index was out of bounds. */
  values: { label: string; kinds: ScalarKind[]; mayStray: boolean }[];
  /** The text of an assert's condition. */
  condition?: string;
  firstWord: number;
  rowWords: number;
}

/** The pass must be compiled from the sources of `enablePrints`. Returns undefined if it reaches no comment. */
export function rewriteForPrints(
  plan: Plan,
  pass: number,
  comments: PrintComment[],
): { logged: LoggedPass; printers: Printer[]; words: number } | undefined {
  const { program, entry } = plan.passes[pass];
  const statements = [entry.declaration, ...ofKind([...entry.reach.globals], 'fn')].flatMap((fn) =>
    ofKind(descendants(fn), 'assign'),
  );
  const prints = statements.flatMap((statement) => {
    const { lhs, rhs } = statement;
    const place = lhs.kind === 'phony' ? program.placeOf(rhs) : undefined;
    const comment = comments.find(
      ({ place: { file, line, column } }) =>
        place?.file === file && place.line === line && place.column > column,
    );
    return comment && rhs.kind === 'call-expression' ? { statement, call: rhs, comment } : [];
  });
  if (prints.length === 0) return undefined;

  const logged = new LoggedPass(plan, pass);
  const functions = new ValueFunctions(WORD_BY_WORD);
  let words = 0;
  const printers = prints.map(({ statement, call, comment }, index) => {
    const printer = rewritePrint(logged, functions, { statement, call, comment, index, firstWord: words });
    words += printer.rowWords * MOST_PRINTED_ROWS;
    return printer;
  });
  logged.finish(
    [visitHelpers, printHelpers, ...functions.definitions],
    { ROWS: `${MOST_PRINTED_ROWS}u`, PLACES: `${printers.length}u` },
    { counters: printers.length },
  );
  return { logged, printers, words };
}

interface PrintStatement {
  statement: NodeOf<'assign'>;
  call: NodeOf<'call-expression'>;
  comment: PrintComment;
  index: number;
  firstWord: number;
}

/** A value is evaluated only for a row that is logged, unless it has a subgroup operation, which needs all lanes. */
function rewritePrint(
  { rewriter, pass: { program } }: LoggedPass,
  functions: ValueFunctions,
  print: PrintStatement,
): Printer {
  const { statement, call, comment, index, firstWord } = print;
  const { kind, isConditional, place } = comment;
  const conditionAt = kind === 'assert' ? 0 : isConditional ? call.arguments.length - 1 : -1;
  if (kind === 'assert' && call.arguments.length === 0) refuse('An @assert needs a condition.', { place });

  const operands = call.arguments.map((argument, nth) =>
    operandOf(program, argument, nth, nth === conditionAt),
  );
  const condition = operands.find((_, nth) => nth === conditionAt);
  const values = operands.flatMap((operand) => {
    const { type } = operand;
    if (operand === condition || !isLoggable(type)) return [];
    const kinds = loggedScalarsOf(type).map((each) => each.kind);
    return { ...operand, type, kinds, mayStray: operand.indexings.length > 0 };
  });
  const rowWords = values.reduce(
    (total, { kinds, mayStray }) => total + kinds.length + Number(mayStray),
    ROW_HEADER_WORDS,
  );

  const emit = (text: string): void => rewriter.insert(statement.start, text);
  const declare = ({ name, expression, isAtomic, indexings }: Operand): void => {
    emit(` let ${name} = ${isAtomic ? 'atomicLoad(&' : '('}`);
    rewriter.copy(statement.start, expression);
    emit(');');
    if (indexings.length === 0) return;
    emit(` let ${name}_strays = `);
    insertStrayTest(rewriter, statement.start, program, indexings);
    emit(';');
  };
  const isEager = (operand: Operand): boolean =>
    operand === condition || usesSubgroupOperations(reachOf(program, operand.expression));
  emit('{');
  operands.filter(isEager).forEach(declare);
  emit(condition ? ` if ${kind === 'assert' ? '!' : ''}${condition.name} {` : ' {');
  operands.filter((operand) => !isEager(operand)).forEach(declare);
  const puts = values.flatMap(({ name, type, mayStray }) => [
    `${functions.nameFor('note', type)}(${name}, 0u);`,
    ...(mayStray ? [`lanescope_put(u32(${name}_strays));`] : []),
  ]);
  rewriter.replace(
    statement,
    ` lanescope_begin_row(${index}u, ${firstWord}u, ${rowWords}u); lanescope_put(lanescope_visits[${index}]); ${puts.join(' ')} } lanescope_visit(${index}u); }`,
  );
  return {
    comment,
    condition: kind === 'assert' ? condition?.label : undefined,
    values: values.map(({ label, kinds, mayStray }) => ({ label, kinds, mayStray })),
    firstWord,
    rowWords,
  };
}

/** A value or the condition of a comment. */
interface Operand {
  expression: Expression;
  /** The name of the `let` that holds it. */
  name: string;
  label: string;
  type: Type;
  isAtomic: boolean;
  indexings: Indexing[];
}

function operandOf(program: Program, expression: Expression, nth: number, isCondition: boolean): Operand {
  const place = program.placeOf(expression);
  const label = program.textOf(
    expression.kind === 'parenthesized-expression' ? expression.expression : expression,
  );
  const effect = sideEffectOf(program, expression);
  if (effect)
    refuse(
      `A comment must not change the kernel, and \`${label}\` ${effect}. Keep its result in a let, and name that here.`,
      { place },
    );

  const written = concretize(program.typeOf(expression));
  const type = written.kind === 'atomic' ? written.elem : written;
  // An expression of unknown type is left to the compiler, whose message is better.
  if (type.kind !== 'unknown' && (isCondition ? typeToString(type) !== 'bool' : !isLoggable(type))) {
    const need = isCondition ? 'A condition must be a bool' : 'Only a value of a fixed size can be printed';
    refuse(`${need}, and this is ${typeToString(type)}.`, { place });
  }
  const indexings = isCondition ? [] : indexingsIn(program, expression);
  return {
    expression,
    name: `lanescope_printed_${nth}`,
    label,
    type,
    isAtomic: written.kind === 'atomic',
    indexings,
  };
}

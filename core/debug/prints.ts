// Evaluates a kernel's `// @print` and `// @assert` comments in an extra run, and adds their log to its result.
import { readPrograms } from '../backend/programs';
import type { Log, LoggedPass } from '../instrument/debug/logged-pass';
import { enablePrints, type PrintComment } from '../instrument/print-comments';
import {
  MOST_PRINTED_ROWS,
  type Printer,
  rewriteForPrints,
  ROW_HEADER_WORDS,
} from '../instrument/debug/printing';
import type { Kernel } from '../kernel/kernel';
import { type Plan, type PlannedPass, rebind } from '../kernel/plan';
import { type Problem, ProblemError, refuse } from '../problem';
import type { PrintLog } from '../trace/format';
import { scalarOfWord } from '../trace/log-reader';
import { describePrinted, formatScalars } from '../trace/value-text';
import type { Program } from '../wgsl/program';
import { reflect } from '../wgsl/reflect';
import { formatCount, plural } from '../wording';
import { describeInvocation } from '../present/cells';
import { adding, type CaseEvidence, refusalIn } from '../judge/evidence';
import type { Backend } from '../backend/backend';
import type { Memory } from '../gpu/session';
import { numberOf } from '../kernel/schedule';
import { kernelAt } from '../backend/prepare';
import { compareMemory, isDifferent } from '../judge/agreement';
import { isMeasured } from '../kernel/setup';
import { describeOtherRun } from '../present/conditions';

type Row = PrintLog['rows'][number];

/** A kernel's plan, rewritten to log what its comments say. */
export interface Printing {
  plan: Plan;
  hasAsserts: boolean;
  /** Adds the log that a run of `plan` left in `memory` to a result. */
  addTo(result: CaseEvidence, memory: Memory): CaseEvidence;
}

/** `result` is that of the untouched source, on `backend`. */
export async function addPrints(result: CaseEvidence, backend: Backend): Promise<CaseEvidence> {
  const kernel = kernelAt(result.kernel, result.conditions?.subgroupSize);
  try {
    const printing = result.output && printingOf(kernel, backend);
    return printing
      ? printing.addTo(result, (await backend.runRewritten(kernel, printing.plan)).memory)
      : result;
  } catch (error) {
    // An assert that cannot be evaluated must not look like one that held.
    const { problems, refusal } = refusalIn(error);
    return adding(result, { problems, refusal: refusal && { ...refusal, severity: 'error' } });
  }
}

/** A race or the order of atomics may end otherwise in the logged run, which left `memory`. */
function noteOtherOutput(result: CaseEvidence, memory: Memory): CaseEvidence {
  const { kernel, output, prints, dispatch } = result;
  // The logged run makes only one iteration, and of a large capture it runs only a sample.
  if (!output || !prints || isMeasured(kernel.setup) || dispatch?.sample) return result;
  const shown = new Map(output.buffers.flatMap(({ name, after }) => (after ? [[name, after]] : [])));
  const changedBuffers = compareMemory(output.buffers, shown, memory)
    .filter(isDifferent)
    .map(({ buffer }) => buffer);
  if (changedBuffers.length === 0 || prints.probes.length === 0) return result;
  const noted = { ...prints, changedBuffers };
  const message = describeOtherRun(noted);
  return adding(result, {
    prints: noted,
    problems: [{ severity: 'warning', kind: 'log-changed-result', message, place: prints.probes[0].place }],
    remarks: [message],
  });
}

function addLog(result: CaseEvidence, prints: PrintLog, conditions: (string | undefined)[]): CaseEvidence {
  const failures = prints.probes.flatMap(({ kind, place, dropped }, probe): Problem[] => {
    const rows = prints.rows.filter((row) => row.probe === probe);
    if (kind !== 'assert' || rows.length === 0 || !result.output) return [];
    const [{ pass, turn, workgroup, localIndex, visit }] = rows;
    const count = rows.length + dropped;
    const values = describePrinted(prints, rows[0]);
    const message = `The assert "${conditions[probe]}" failed ${plural(count, 'time')}, as in ${describeInvocation(result.output.passes[pass], rows[0])}${values && `, with ${values}`}.`;
    const invocation = { pass, turn, workgroup, localIndex, visit };
    return [{ severity: 'error', kind: 'assert', message, place, count, invocation }];
  });
  const overflows = prints.probes.flatMap(({ place, dropped, kind }): Problem[] => {
    const message = `The log keeps ${formatCount(MOST_PRINTED_ROWS)} rows of a print, and this one had ${formatCount(dropped)} more. Narrow it with "if".`;
    return dropped > 0 && kind === 'print'
      ? [{ severity: 'warning', kind: 'log-overflow', message, place }]
      : [];
  });
  return adding(result, { prints, problems: [...failures, ...overflows] });
}

/** Only the program changes, not the plan, as what a comment reads must not change the default inputs. */
function withProgram(pass: PlannedPass, withPrints: Program, comments: PrintComment[]): PlannedPass {
  try {
    withPrints.requireWhole();
  } catch (error) {
    const at = error instanceof ProblemError ? error.problems[0].place : undefined;
    const { place } =
      comments.findLast(({ place }) => place.file === at?.file && place.line <= at.line) ?? comments[0];
    refuse(
      'This comment cannot be read. Write "// @print a, b if condition" or "// @assert condition, a, b", between two statements of a function.',
      { place },
    );
  }
  const program = withPrints.withOverrides(pass.overrides);
  const entry = reflect(program).entryPoints.find(({ name }) => name === pass.entry.name) ?? pass.entry;
  const bindings = rebind(pass, entry, ({ name }) =>
    refuse(`A comment reads ${name}, which ${entry.name} itself does not use, so it has no buffer.`, {
      place: comments[0].place,
    }),
  );
  return { ...pass, program, entry, bindings };
}

/** Returns undefined for a kernel with no print or assert comment. */
export function printingOf(kernel: Kernel, backend: Backend): Printing | undefined {
  const { sources, comments } = enablePrints(kernel.sources);
  if (comments.length === 0) return undefined;
  const plan = backend.plan(kernel);
  const programs = readPrograms({ ...kernel, sources });
  const withPrints: Plan = {
    ...plan,
    passes: plan.passes.map((pass) => withProgram(pass, programs.get(pass.file) ?? pass.program, comments)),
  };
  const rewrites = withPrints.passes.flatMap((_, pass) => rewriteForPrints(withPrints, pass, comments) ?? []);
  const conditions = rewrites.flatMap(({ printers }) => printers.map(({ condition }) => condition));
  return {
    plan: rewrites.reduce((whole, { logged, words }) => logged.within(whole, words), plan),
    hasAsserts: comments.some(({ kind }) => kind === 'assert'),
    addTo: (result, memory) =>
      noteOtherOutput(addLog(result, readLog(plan, rewrites, memory), conditions), memory),
  };
}

function readLog(
  plan: Plan,
  rewrites: { logged: LoggedPass; printers: Printer[] }[],
  memory: Memory,
): PrintLog {
  const found = rewrites.flatMap(({ logged, printers }) =>
    printers.map((printer, index) => ({ logged, printer, index, log: logged.logIn(memory) })),
  );
  const rows = found.flatMap(({ logged, printer, index, log }, probe) =>
    readRows(printer, log, index).map(({ order, ...row }) => ({
      row: { ...row, probe, pass: logged.index },
      order: [numberOf(plan, { pass: logged.index, turn: row.turn }), row.workgroup, row.localIndex, order],
    })),
  );
  rows.sort((a, b) => a.order.map((key, index) => key - b.order[index]).find(Boolean) ?? 0);
  const probes = found.map(({ printer: { comment, values }, log, index }) => ({
    kind: comment.kind,
    place: comment.place,
    labels: values.map(({ label }) => label),
    dropped: Math.max(log.counters[index] - MOST_PRINTED_ROWS, 0),
  }));
  return { probes, rows: rows.map(({ row }) => row) };
}

function readRows(
  { values, firstWord, rowWords }: Printer,
  { counters, words }: Log,
  index: number,
): (Omit<Row, 'probe' | 'pass'> & { order: number })[] {
  return Array.from({ length: Math.min(counters[index], MOST_PRINTED_ROWS) }, (_, nth) => {
    const row = words.subarray(firstWord + nth * rowWords);
    const [turn, workgroup, localIndex, order, visit] = row;
    let next = ROW_HEADER_WORDS;
    const texts = values.map(({ kinds, mayStray }) => {
      const scalars = kinds.map((kind) => scalarOfWord(row[next++], kind));
      return formatScalars(scalars, kinds) + (mayStray && row[next++] ? ' (out of bounds)' : '');
    });
    return { turn, workgroup, localIndex, order, visit, values: texts };
  });
}

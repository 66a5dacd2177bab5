// Adds what a kernel's print and assert comments say to a run that has ended.
import type { Log } from '../instrument/debug/logged-pass';
import { markPrints, type PrintComment } from '../instrument/debug/print-comments';
import {
  MOST_PRINTED_ROWS,
  type Printer,
  rewriteForPrints,
  ROW_HEADER_WORDS,
} from '../instrument/debug/printing';
import { type Kernel, readPrograms } from '../kernel/kernel';
import { type Plan, type PlannedPass, rebind } from '../kernel/plan';
import { describeProblem, isError, type Problem, ProblemError, refuse } from '../problem';
import type { PrintLog } from '../trace/format';
import { scalarOfWord } from '../trace/log-reader';
import { formatScalars } from '../trace/value-text';
import type { Program } from '../wgsl/program';
import { reflect } from '../wgsl/reflect';
import { formatCount, plural } from '../wording';
import { describeInvocation } from '../record/cells';
import type { CaseResult } from '../record/record';
import { type DebugOptions, type Device, deviceFor } from '../backend/backend';

type Row = PrintLog['rows'][number];

/** `result` is that of the untouched source, on the GPU if one is given. A failed assert fails it. */
export async function withPrints(result: CaseResult, options: DebugOptions): Promise<CaseResult> {
  const { kernel, output } = result;
  const { sources, comments } = markPrints(kernel.sources);
  if (!output || comments.length === 0) return result;
  try {
    const device = deviceFor(options);
    const { prints, conditions } = await runPrints(
      device,
      kernel,
      readPrograms({ ...kernel, sources }),
      comments,
    );
    const failures = prints.probes.flatMap(({ kind, place, dropped }, probe): Problem[] => {
      const rows = prints.rows.filter((row) => row.probe === probe);
      if (kind !== 'assert' || rows.length === 0) return [];
      const [{ pass, workgroup, localIndex }] = rows;
      const count = rows.length + dropped;
      const values = describePrinted(prints, rows[0]);
      const message = `The assert "${conditions[probe]}" failed ${plural(count, 'time')}, as in ${describeInvocation(output.passes[pass], rows[0])}${values && `, with ${values}`}.`;
      return [
        {
          severity: 'error',
          kind: 'assert',
          message,
          place,
          count,
          invocation: { pass, workgroup, localIndex },
        },
      ];
    });
    const overflows = prints.probes.flatMap(({ place, dropped, kind }): Problem[] => {
      const message = `The log keeps ${formatCount(MOST_PRINTED_ROWS)} rows of a print, and this one had ${formatCount(dropped)} more. Narrow it with "if".`;
      return dropped > 0 && kind === 'print'
        ? [{ severity: 'warning', kind: 'log-overflow', message, place }]
        : [];
    });
    const verdict = failures.length > 0 && ({ verdict: 'fail', summary: failures[0].message } as const);
    return { ...result, ...verdict, prints, problems: [...failures, ...overflows, ...result.problems] };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    // An assert that cannot be evaluated must not look like one that held.
    const [summary] = describeProblem(error.problems.find(isError) ?? error.problems[0]).split('\n');
    return { ...result, verdict: 'error', summary, problems: [...error.problems, ...result.problems] };
  }
}

/** `x = 3, sum = 4.5`. */
export function describePrinted({ probes }: PrintLog, { probe, values }: Row): string {
  return values.map((value, index) => `${probes[probe].labels[index]} = ${value}`).join(', ');
}

/** The plan is that of the untouched source, as what a comment reads must not change the default inputs. */
function withProgram(pass: PlannedPass, marked: Program, comments: PrintComment[]): PlannedPass {
  try {
    marked.requireWhole();
  } catch (error) {
    const at = error instanceof ProblemError ? error.problems[0].place : undefined;
    const { place } =
      comments.findLast(({ place }) => place.file === at?.file && place.line <= at.line) ?? comments[0];
    refuse(
      'This comment cannot be read. Write "// @print a, b if condition" or "// @assert condition, a, b", between two statements of a function.',
      { place },
    );
  }
  const program = marked.withOverrides(pass.overrides);
  const entry = reflect(program).entryPoints.find(({ name }) => name === pass.entry.name) ?? pass.entry;
  const bindings = rebind(pass, entry, ({ name }) =>
    refuse(`A comment reads ${name}, which ${entry.name} itself does not use, so it has no buffer.`, {
      place: comments[0].place,
    }),
  );
  return { ...pass, program, entry, bindings };
}

async function runPrints(
  device: Device,
  kernel: Kernel,
  programs: Map<string, Program>,
  comments: PrintComment[],
): Promise<{ prints: PrintLog; conditions: (string | undefined)[] }> {
  const plan = device.plan(kernel);
  const marked: Plan = {
    ...plan,
    passes: plan.passes.map((pass) => withProgram(pass, programs.get(pass.file) ?? pass.program, comments)),
  };
  const rewrites = marked.passes.flatMap((_, pass) => rewriteForPrints(marked, pass, comments) ?? []);
  const { memory } = await device.run(
    kernel,
    rewrites.reduce((whole, { logged, words }) => logged.within(whole, words), plan),
  );

  const found = rewrites.flatMap(({ logged, printers }) =>
    printers.map((printer, index) => ({ logged, printer, index, log: logged.logIn(memory) })),
  );
  const rows = found.flatMap(({ logged, printer, index, log }, probe) =>
    readRows(printer, log, index).map(({ order, ...row }) => ({
      row: { ...row, probe, pass: logged.index },
      order: [
        Math.floor(row.turn / logged.pass.repeat),
        logged.index,
        row.turn,
        row.workgroup,
        row.localIndex,
        order,
      ],
    })),
  );
  rows.sort((a, b) => a.order.map((key, index) => key - b.order[index]).find(Boolean) ?? 0);
  const probes = found.map(({ printer: { comment, values }, log, index }) => ({
    kind: comment.kind,
    place: comment.place,
    labels: values.map(({ label }) => label),
    dropped: Math.max(log.counters[index] - MOST_PRINTED_ROWS, 0),
  }));
  return {
    prints: { probes, rows: rows.map(({ row }) => row) },
    conditions: found.map(({ printer }) => printer.condition),
  };
}

function readRows(
  { values, firstWord, rowWords }: Printer,
  { counters, words }: Log,
  index: number,
): (Omit<Row, 'probe' | 'pass'> & { order: number })[] {
  return Array.from({ length: Math.min(counters[index], MOST_PRINTED_ROWS) }, (_, nth) => {
    const row = words.subarray(firstWord + nth * rowWords);
    const [turn, workgroup, localIndex, order] = row;
    let next = ROW_HEADER_WORDS;
    const texts = values.map(({ kinds }) =>
      formatScalars(
        kinds.map((kind) => scalarOfWord(row[next++], kind)),
        kinds,
      ),
    );
    return { turn, workgroup, localIndex, order, values: texts };
  });
}

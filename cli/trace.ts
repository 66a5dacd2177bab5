import { type Command, InvalidArgumentError } from 'commander';
import { caveatOf } from '@core/present/trace-of-write';
import { describeWrite, describeWriters, isMarked, nameWriter } from '@core/present/writers';
import { nameLine, refuse } from '@core/problem';
import type { CaseResult } from '@core/record/record';
import type { Tracing } from '@core/record/request';
import { Timeline } from '@core/trace/timeline';
import { describeValues } from '@core/trace/value-text';
import { rowOfWriter } from '@core/trace/visits';
import { traceJson } from '@main/run/json';
import { requestOf } from '@main/run/request';
import { count, recordingCommand, type RecordFlags, wholeNumber } from './command';
import { parseExtent, withKernelFlags } from './kernel-flags';
import { printLines } from './print-text';
import { Recording } from './recording';
import { loadFor, planFor, runOption, type StoredFlags } from './stored-plan';
import { type TargetFlags, withTargetFlags } from './target';
import { caseLine, printable, problemText } from './text';
import { chartLines } from './trace-text';

const PIPED_COLUMNS = 120;

interface TraceFlags extends StoredFlags, RecordFlags, TargetFlags {
  workgroup: number[];
  pass: number;
  turn: number;
  writer?: string;
  invocation?: number;
  light?: boolean;
  lines?: { file?: string; first: number; last: number };
  logSize?: number;
  rows: number;
  width?: number;
  values?: boolean;
}

export const traceCommand: Command = withTargetFlags(withKernelFlags(recordingCommand('trace')))
  .description('show which lanes of one workgroup ran each statement together, and their values')
  .option('--workgroup <x[,y[,z]]>', 'the workgroup to trace, by its number or its id', parseExtent, [0])
  .option('--pass <n>', 'the pass to trace, from 1', count, 1)
  .option('--turn <n>', 'which dispatch of a pass that repeats, from 1', count, 1)
  .option(
    '--writer <element>',
    'trace the workgroup that left this value, such as out[70].x, and list all its writers',
  )
  .option('--invocation <n>', 'the local index whose values the chart shows', (text) => wholeNumber(text, 0))
  .option('--light', 'log only the statements that have subgroup operations')
  .option('--lines <[file:]first[-last]>', 'log only the statements on these lines', parseLines)
  .option('--log-size <MiB>', 'the most that the log may take', count)
  .option('--rows <n>', 'the most rows that the chart shows', count, 2000)
  .option('--width <columns>', "the most that the chart takes (default: the terminal's)", count)
  .option('--values', 'with --json, give what each invocation logged at each step')
  .addOption(runOption())
  .action(async (wanted: string, flags: TraceFlags) => {
    const request = { ...requestOf('trace', flags), trace: await tracingOf(wanted, flags) };
    const plan = await planFor(wanted, flags, request, { isUnmeasured: true });
    const recording = new Recording(plan, flags, { steps: [] });
    const { traces = [] } = await recording.performOne((result, texts) => [
      ...(result.traces?.length && !flags.json ? textOf(Timeline.of(result.traces[0]), result, flags) : []),
      ...(result.prints ? printLines(result.prints, plan.setup) : []),
      ...result.problems.map((problem) => problemText(problem, texts)),
      caseLine(result),
    ]);
    const [own, reference] = flags.json ? traces.map((trace) => traceJson(trace, flags.values)) : [];
    await recording.finish({ ...own, reference });
  });

function parseLines(text: string): TraceFlags['lines'] {
  const [, file, first, last = first] = /^(?:(.+):)?\s*(\d+)\s*(?:(?:-|\.\.)\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (!first || Number(last) < Number(first))
    throw new InvalidArgumentError('Expected lines such as 10-20, or lib.wgsl:10-20.');
  return { file, first: Number(first), last: Number(last) };
}

async function tracingOf(wanted: string, flags: TraceFlags): Promise<Tracing> {
  const { pass, turn, workgroup, writer, lines, light, logSize } = flags;
  return {
    ...(writer === undefined ? { pass: pass - 1, turn: turn - 1, workgroup } : { writerOf: writer }),
    lines: lines && { ...lines, file: lines.file ?? (await loadFor(wanted, flags)).kernel.file },
    light,
    logBytes: logSize && logSize * 2 ** 20,
  };
}

function textOf(timeline: Timeline, result: CaseResult, flags: TraceFlags): string[] {
  const { writers, request } = timeline.trace;
  const invocation = flags.invocation ?? request.writer?.invocation ?? 0;
  if (invocation >= timeline.lanes.length)
    refuse(`There is no invocation ${invocation}: a workgroup has ${timeline.lanes.length}.`);
  const width = flags.width ?? (process.stdout.columns || Number(process.env.COLUMNS) || PIPED_COLUMNS);
  const chart = chartLines(timeline, { invocation, rows: flags.rows, width });
  if (!writers) return chart;
  const traced = writers.writes[writers.traced];
  const caveat = caveatOf(timeline, writers, traced);
  const row = caveat ? undefined : rowOfWriter(timeline);
  const logged = row === undefined ? [] : timeline.valuesAt(row, traced.localIndex);
  // A trace may lack the value: it logs only the start of a large one, and a loop's update has no row of its own.
  const isInTrace =
    row !== undefined && timeline.siteAt(row).kind !== 'loop' && !logged.some(({ slot }) => slot.extent);
  const values = isInTrace ? describeValues(timeline.trace, logged) : describeWrite(traced);
  const lineOf = ({ place }: typeof traced): string =>
    place ? ` on ${nameLine(place, result.kernel.file)}` : '';
  const writes = writers.writes.map(
    (write) =>
      `${isMarked(writers, write) ? '>' : ' '} ${nameWriter(write, result)}${lineOf(write)}: ${describeWrite(write)}`,
  );
  const isSure = writers.isCertain && !writers.isAmbiguous && !writers.differsElsewhere;
  const opening = isSure
    ? `${writers.element} was last written`
    : `The ${caveat ? 'watched' : 'traced'} write is`;
  const last = `${opening}${lineOf(traced)} by ${nameWriter(traced, result)}: ${values}`;
  // The other caveats are among the problems.
  const omission = caveat?.cause === 'narrowed' ? [caveat.message] : [];
  return [...chart, ...[describeWriters(writers), ...writes, last, ...omission].map(printable)];
}

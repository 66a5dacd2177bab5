import { type Command, InvalidArgumentError } from 'commander';
import { scalarNamed } from '@core/data/paths';
import { refuse } from '@core/problem';
import type { Cell } from '@core/debug/find-writer';
import { withPrints } from '@core/debug/prints';
import { withTraces } from '@core/debug/trace-kernel';
import type { CaseResult, Output } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import { runOnReference } from '@core/run/reference/run-on-reference';
import { gpuFor } from '@core/run/catalog/run-catalog';
import { runKernel } from '@core/run/run-kernel';
import type { Triple } from '@core/schema';
import { isCutOff, type Trace } from '@core/trace/format';
import { flatIndexOf } from '@core/trace/invocations';
import { rowOfLastWrite } from '@core/trace/memory';
import { stepsOf } from '@core/trace/steps';
import { Timeline } from '@core/trace/timeline';
import { describeValue, describeValues } from '@core/trace/value-text';
import { unknownName } from '@core/wording';
import { count, EXIT, recordingCommand, type RecordFlags, wholeNumber } from './command';
import { dawnGpus } from './gpus';
import { type KernelFlags, loadKernel, parseExtent, withKernelFlags } from './kernel-flags';
import { Recording } from './recording';
import { chooseGpu, gpuIfAny, referenceOptionsOf, type TargetFlags, withTargetFlags } from './target';
import { caseLine, printable, problemText } from './text';
import { chartLines, printLines } from './trace-text';

interface TraceFlags extends KernelFlags, RecordFlags, TargetFlags {
  workgroup: number[];
  pass: number;
  turn: number;
  writer?: string;
  invocation?: number;
  light?: boolean;
  lines?: { file?: string; first: number; last: number };
  logSize?: number;
  rows: number;
  values?: boolean;
}

export const traceCommand: Command = withTargetFlags(withKernelFlags(recordingCommand('trace')), [
  'both',
  'gpu',
  'reference',
])
  .description('show which lanes of one workgroup ran each statement together, and their values')
  .option('--workgroup <x[,y[,z]]>', 'the workgroup to trace', parseExtent, [0])
  .option('--pass <n>', 'the pass to trace, from 1', count, 1)
  .option('--turn <n>', 'which dispatch of a pass that repeats, from 1', count, 1)
  .option('--writer <element>', 'trace the workgroup that last wrote this, such as out[70].x')
  .option('--invocation <n>', 'the local index whose values the chart shows', (text) => wholeNumber(text, 0))
  .option('--light', 'log only the statements that have subgroup operations')
  .option('--lines <[file:]first[-last]>', 'log only the statements on these lines', parseLines)
  .option('--log-size <MiB>', 'the most that the log may take', count)
  .option('--rows <n>', 'the most rows that the chart shows', count, 2000)
  .option('--values', 'with --json, give what each invocation logged at each step')
  .action(async (path: string, flags: TraceFlags) => {
    const { kernel, texts, locate } = await loadKernel(path, flags);
    kernel.setup = { ...kernel.setup, benchmark: undefined, iterations: undefined };
    const gpu = await chooseGpu(flags, () => gpuFor(dawnGpus(flags), kernel));
    const recording = new Recording(
      kernel.file,
      gpu?.adapter ?? referenceAdapter(kernel.setup.subgroupSize),
      flags,
    );
    const options = { gpu, ...referenceOptionsOf(flags) };
    const untraced = await (gpu
      ? runKernel(gpu, kernel.file, kernel)
      : runOnReference(kernel.file, kernel, {
          ...options,
          validator: await gpuIfAny(dawnGpus(flags).standard),
        }));

    const { output } = untraced;
    const found = output
      ? await withPrints(
          await withTraces(untraced, { ...options, ...requestOf(flags, untraced, output) }),
          options,
        )
      : untraced;
    const result = { ...found, problems: locate(found.problems) };
    recording.add([result]);

    const [trace, expected] = result.traces ?? [];
    if (trace && !flags.json) for (const line of textOf(Timeline.of(trace), flags)) recording.say(line);
    if (result.prints) for (const line of printLines(result.prints)) recording.say(line);
    for (const problem of result.problems) recording.say(problemText(problem, texts));
    recording.say(caseLine(result));
    await recording.finish(
      flags.json
        ? { steps: [], ...(trace && jsonOf(trace, flags)), reference: expected && jsonOf(expected, flags) }
        : {},
    );
    if (!trace && result.verdict !== 'skip') process.exitCode = EXIT.badInput;
  });

function parseLines(text: string): TraceFlags['lines'] {
  const [, file, first, last = first] = /^(?:(.+):)?\s*(\d+)\s*(?:(?:-|\.\.)\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (!first || Number(last) < Number(first))
    throw new InvalidArgumentError('Expected lines such as 10-20, or lib.wgsl:10-20.');
  return { file, first: Number(first), last: Number(last) };
}

function requestOf(
  flags: TraceFlags,
  { kernel }: CaseResult,
  output: Output,
): Parameters<typeof withTraces>[1] {
  const { lines, writer, light, logSize } = flags;
  const { dispatch } =
    output.passes.at(flags.pass - 1) ??
    refuse(`There is no pass ${flags.pass}: the kernel has ${output.passes.length}.`);
  const [x, y = 0, z = 0] = flags.workgroup;
  const id: Triple = [x, y, z];
  if (id.some((coordinate, axis) => coordinate >= dispatch[axis]))
    refuse(
      `There is no workgroup ${flags.workgroup.join(',')}: the dispatch is ${dispatch.join('×')}, numbered from 0.`,
    );
  const file = lines?.file ?? kernel.file;
  if (!Object.hasOwn(kernel.sources, file)) refuse(unknownName('source', file, Object.keys(kernel.sources)));
  return {
    withReference: flags.on !== 'gpu',
    pass: flags.pass - 1,
    turn: flags.turn - 1,
    workgroup: flatIndexOf(id, dispatch),
    writerOf: writer === undefined ? undefined : cellNamed(writer, output),
    lines: lines && { ...lines, file },
    light,
    logBytes: logSize && logSize * 2 ** 20,
  };
}

function cellNamed(text: string, { buffers }: Output): Cell {
  const [, name, path] = /^\s*([^.[\s]*)(.*)$/s.exec(text) ?? [];
  const names = buffers.map((buffer) => buffer.name);
  const { layout } = buffers[names.indexOf(name)] ?? refuse(unknownName('buffer', name, names));
  return {
    buffer: name,
    scalar:
      scalarNamed(layout, path) ??
      refuse(`${name} is ${layout.name}, with ${layout.scalars} scalars, and has no ${path.trim()}.`),
  };
}

function textOf(timeline: Timeline, flags: TraceFlags): string[] {
  const { writer, pass, turn, workgroup } = timeline.trace.request;
  const invocation = flags.invocation ?? writer?.invocation ?? 0;
  if (invocation >= timeline.lanes.length)
    refuse(`There is no invocation ${invocation}: a workgroup has ${timeline.lanes.length}.`);
  const chart = chartLines(timeline, invocation, flags.rows);
  const row = writer && rowOfLastWrite(timeline, writer.invocation, writer.variable, writer.scalar);
  if (!writer || row === undefined) return chart;
  const values = describeValues(timeline.trace, timeline.valuesAt(row, writer.invocation));
  const who = `invocation ${writer.invocation} of workgroup ${workgroup}, pass ${pass + 1}, turn ${turn + 1}`;
  return [
    ...chart,
    printable(
      `${flags.writer} was last written on line ${timeline.siteAt(row).place?.line} by ${who}: ${values}`,
    ),
  ];
}

function jsonOf(trace: Trace, { values }: TraceFlags): object {
  const timeline = Timeline.of(trace);
  const steps = Array.from(stepsOf(timeline), ({ row, place, subgroup, invocations }) => ({
    line: place?.line,
    invocations,
    file: place?.file,
    subgroup,
    values:
      values &&
      invocations.map((invocation) =>
        timeline.valuesAt(row, invocation).map((value) => describeValue(trace, value)),
      ),
  }));
  return { on: trace.on, request: trace.request, subgroups: trace.subgroups, cutOff: isCutOff(trace), steps };
}

// The command that reproduces a case, for a POSIX shell.
import { coordinatesOf } from '../trace/invocations';
import { catalogCaseOf } from './own-case';
import { tracingOf } from './recipe';
import type { CaseResult, RunHeader } from '../record/record';

export interface Reproduction {
  command: string;
  /** Whether the command reads the kernel's files, which a catalog case's does not. */
  needsFiles: boolean;
}

export function reproductionOf(
  { options = {} }: Pick<RunHeader, 'options'>,
  result: CaseResult,
): Reproduction {
  const { isCheck, permuteLanes, shuffleWorkgroups } = options;
  const { id, kernel, traces = [], ranOn = 'gpu' } = result;
  // A name that starts with a dash would be taken for a flag.
  const file = kernel.file.replace(/^-/, './-');
  const isOwn = catalogCaseOf({ ...result, tracing: tracingOf(result) }, options) !== undefined;
  const subject = isOwn
    ? ['test', id]
    : traces.length > 0
      ? ['trace', file, ...traceFlags(result)]
      : ['run', file];
  const conditions = flags({
    on: traces.length > 1 ? 'both' : ranOn,
    'subgroup-size': kernel.setup.subgroupSize,
    'stop-after': kernel.setup.stopAfter,
    'permute-lanes': permuteLanes,
    'shuffle-workgroups': shuffleWorkgroups,
  });
  const words = isCheck
    ? ['check', file, ...flags({ 'permute-lanes': permuteLanes !== undefined })]
    : [...subject, ...conditions];
  return { command: ['lanescope', ...words].map(quoted).join(' '), needsFiles: !isOwn };
}

function traceFlags({ traces = [] }: CaseResult): string[] {
  const [{ request, dispatch }] = traces;
  const { workgroup, pass, turn, light, lines, logBytes } = request;
  return flags({
    workgroup: coordinatesOf(workgroup, dispatch).join(),
    pass: pass > 0 && pass + 1,
    turn: turn > 0 && turn + 1,
    light,
    lines: lines && `${lines.file}:${lines.first}-${lines.last}`,
    'log-size': logBytes && Math.ceil(logBytes / 2 ** 20),
  });
}

function flags(values: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value = false]) => {
    if (typeof value !== 'boolean') return [`--${name}`, `${value}`];
    return value ? `--${name}` : [];
  });
}

function quoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

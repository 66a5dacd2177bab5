// Summarizes a capture: lists its dispatches, groups their findings, and describes what it left out.
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { type Problem, SEVERITIES } from '../problem';
import { type CapturedDispatch, type CaptureTally, describeOmission } from '../record/capture';
import type { CaseResult } from '../record/record';
import { isFinding } from '../analysis/checks/findings';
import { codeLinesOf } from '../wgsl/code-lines';
import { formatCount, plural } from '../wording';

const MOST_LISTED_FINDINGS = 20;
const MOST_PATTERN_CHARACTERS = 200;
const MOST_MESSAGE_CHARACTERS = 400;

export const WITHOUT_EVENTS =
  'An earlier Lanescope made this capture, so it has no events and no host lines.';

const CALLS_ONLY =
  "The values are from Lanescope's own replay of the program's calls, and say nothing about the program's GPU or driver.";

export interface ListedFinding extends Pick<Problem, 'kind' | 'severity' | 'isCause' | 'host' | 'resource'> {
  line?: number;
  /** The code on that line, as it reads in every variant of a generated kernel. Store version 1 has none. */
  pattern?: string;
  /** The start of its message. Older captures have none. */
  message?: string;
}

/** What the store knows of a dispatch without opening it. */
export interface ListedDispatch extends Pick<
  CapturedDispatch,
  'number' | 'host' | 'kernel' | 'labels' | 'workgroups' | 'workgroupSize'
> {
  file: string;
  /** One with findings has this hash of its source, as a source has a file for each of its labels. */
  sourceHash?: string;
  findings: ListedFinding[];
  /** It wrote a NaN or an infinity. */
  hasNan?: boolean;
  isSampled?: boolean;
}

/** The findings of one kind on one line of one source, or of its variants. Those of a host also share a resource. */
export interface FindingGroup extends ListedFinding {
  file: string;
  /** The number of the first dispatch that showed it at its highest severity. */
  first: number;
  dispatches: number;
  /** How many distinct sources have it. */
  variants: number;
}

/** An unexplained wrong value is listed with the findings, since finding those is the point of a capture. */
function isListed(problem: Problem): boolean {
  return isFinding(problem) || problem.kind === 'mismatch' || problem.kind === 'assert';
}

export function listedDispatchOf({
  dispatch,
  kernel,
  problems,
}: Pick<CaseResult, 'dispatch' | 'kernel' | 'problems'>): ListedDispatch | undefined {
  if (!dispatch) return undefined;
  const { number, host, labels, workgroups, workgroupSize, nan, sample } = dispatch;
  const all = problems
    .filter(isListed)
    .map(({ kind, severity, place, host, isCause, resource, message }) => ({
      kind,
      severity,
      host,
      message: message.slice(0, MOST_MESSAGE_CHARACTERS),
      line: place?.line,
      pattern: place && patternAt(kernel.sources[place.file], place.line),
      ...(isCause && { isCause }),
      ...(resource !== undefined && { resource }),
    }));
  const findings = all.filter(
    (each, index) => all.findIndex((other) => isSameFinding(each, other)) === index,
  );
  return {
    number,
    host,
    kernel: dispatch.kernel,
    labels,
    workgroups,
    workgroupSize,
    file: kernel.file,
    ...(findings.length > 0 && {
      sourceHash: bytesToHex(sha256(kernel.sources[kernel.file] ?? '')).slice(0, 16),
    }),
    findings: findings.slice(0, MOST_LISTED_FINDINGS),
    ...(nan && { hasNan: true }),
    ...(sample && { isSampled: true }),
  };
}

/** A generator writes sizes into its kernels and their labels, so variants differ in their numbers. */
function withoutNumbers(text: string): string {
  return text.replace(/\d+/g, '0');
}

/** A pattern ends with a count of the like lines above it, so that no two lines of one source share one. */
function patternAt(source: string, line: number): string {
  const lines = codeLinesOf(source).slice(0, line).map(withoutNumbers);
  const own = lines.at(-1) ?? '';
  return `${own.slice(0, MOST_PATTERN_CHARACTERS)} ${lines.filter((other) => other === own).length}`;
}

/** Finds the problem that represents the group, among those of its first dispatch. */
export function problemOf(group: FindingGroup, problems: Problem[]): Problem | undefined {
  return problems.find(
    ({ kind, severity, place, resource }) =>
      severity === group.severity && isSameFinding(group, { kind, severity, resource, line: place?.line }),
  );
}

function isSameFinding(a: ListedFinding, b: ListedFinding): boolean {
  return a.kind === b.kind && a.line === b.line && a.resource === b.resource;
}

function rankOf({ severity }: ListedFinding): number {
  return SEVERITIES.indexOf(severity);
}

/** Groups are sorted by severity, then by first dispatch. A cause stays ahead of the error that it leads to. */
export function groupFindings(dispatches: ListedDispatch[]): FindingGroup[] {
  const groups = new Map<
    string,
    { representative: ListedFinding & { file: string; first: number }; sources: string[] }
  >();
  for (const { file, sourceHash = file, labels, number, findings } of dispatches) {
    for (const finding of findings) {
      const { kind, line, pattern, resource } = finding;
      const key = JSON.stringify(
        pattern
          ? [withoutNumbers(labels.at(0) ?? ''), kind, pattern, resource]
          : [file, kind, line, resource],
      );
      const representative = { ...finding, file, first: number };
      const group = groups.get(key) ?? { representative, sources: [] };
      if (rankOf(finding) < rankOf(group.representative)) group.representative = representative;
      group.sources.push(sourceHash);
      groups.set(key, group);
    }
  }
  const urgencyOf = (group: FindingGroup): number => (group.isCause ? 0 : rankOf(group));
  return Array.from(groups.values(), ({ representative, sources }) => ({
    ...representative,
    dispatches: sources.length,
    variants: new Set(sources).size,
  })).sort((a, b) => urgencyOf(a) - urgencyOf(b) || a.first - b.first);
}

/** Describes how widespread a finding is, as in "3 dispatches of 2 variants". */
export function describeSpread({ dispatches, variants }: FindingGroup): string {
  return `${plural(dispatches, 'dispatch', 'dispatches')}${variants > 1 ? ` of ${plural(variants, 'variant')}` : ''}`;
}

/** Describes the workgroups and the invocations of each, as in `4 workgroups × 64` or `16×4 workgroups × 8×8`. */
export function describeDispatchSize({
  workgroups,
  workgroupSize,
}: Pick<ListedDispatch, 'workgroups' | 'workgroupSize'>): string {
  const short = (extents: number[]): string =>
    extents.slice(0, extents.findLastIndex((extent) => extent !== 1) + 1 || 1).join('×');
  const count = short(workgroups);
  return `${count} workgroup${count === '1' ? '' : 's'}${workgroupSize ? ` × ${short(workgroupSize)}` : ''}`;
}

/** Describes what was left out and how the program ended, where no gap or finding already says so. */
export function describeOmissions(capture: CaptureTally): string[] {
  const reasons = (['unwanted', 'paused', 'unconfirmed', 'invalid'] as const).filter(
    (reason) => capture.omitted[reason],
  );
  const lacks = [capture.events === undefined && WITHOUT_EVENTS, capture.isCallsOnly && CALLS_ONLY].filter(
    (lack) => typeof lack === 'string',
  );
  return [...reasons.map((reason) => describeOmission(capture, reason)), ...capture.notes, ...lacks];
}

/** Says why a capture is an error, where no finding does. */
export function describeRunErrors(capture: CaptureTally, kept: number): string[] {
  const { hasFailed, isFinished, notes } = capture;
  return [
    ...(hasFailed ? [notes.join(' ') || 'The program failed.'] : []),
    ...(isFinished && kept === 0 ? ['No dispatch was kept, so nothing could be judged.'] : []),
  ];
}

/** Says how many dispatches were checked for faults, and how many were compared with the reference. */
export function describeChecks({ submitted, checked }: CaptureTally): string[] {
  if (!checked) return [];
  const { onGpu, onReference, comparedWhole, comparedOnSample } = checked;
  const sentence = (what: string, parts: [number, string][]): string => {
    const total = parts.reduce((sum, [count]) => sum + count, 0);
    const shares = parts.filter(([count]) => count > 0).map(([count, how]) => `${formatCount(count)} ${how}`);
    return `${what}: ${formatCount(total)} of ${plural(submitted, 'dispatch', 'dispatches')}${total > 0 ? ` (${shares.join(', ')})` : ''}.`;
  };
  return [
    sentence('Checked for faults', [
      [onGpu, 'on the GPU'],
      [onReference, 'on the reference'],
    ]),
    sentence('Compared with the reference', [
      [comparedWhole, 'whole'],
      [comparedOnSample, 'on a sample of workgroups'],
    ]),
  ];
}

// A capture's outcome for the terminal and as JSON. It holds on to no buffers.
import { mapValues } from '@core/collections';
import {
  describeChecks,
  describeOmissions,
  describeSpread,
  type FindingGroup,
  groupFindings,
  type ListedDispatch,
  listedDispatchOf,
  problemOf,
} from '@core/present/dispatches';
import { describeReplay, type ReplayLine } from '@core/present/replay';
import { replayFindingsOf } from '@core/present/replay-findings';
import { isError, type Problem } from '@core/problem';
import { isGap } from '@core/record/coverage';
import type { CaseSummary, RunHeader } from '@core/record/record';
import { concludeRun, type DispatchCase, type KernelNames, tallyOf } from '@core/surface/cli';
import { byUrgency, countVerdicts, describeCounts } from '@core/verdict';
import { formatCount, plural } from '@core/wording';
import { problemJson } from '@main/run/json';
import { caseJson, runJson } from './json';
import { type EventLog, type ProgramEvent, stackOf } from '@core/record/events';
import type { SarifFile } from './sarif';
import { adapterLine, printable, problemText, styled, verdictText } from './text';

const MOST_KERNELS = 40;
const MOST_FINDINGS = 20;
const REPLAY_COLOURS: Partial<Record<ReplayLine['topic'], 'green' | 'red' | 'yellow'>> = {
  gone: 'green',
  new: 'red',
  caution: 'yellow',
};

interface Entry extends Pick<DispatchCase, 'verdict' | 'summary' | 'problems'> {
  dispatch: ListedDispatch;
  json: CaseSummary;
}

export class CaptureSummary {
  private readonly cases: Entry[] = [];

  add(results: DispatchCase[]): void {
    for (const result of results) {
      const { verdict, summary, problems } = result;
      this.cases.push({
        verdict,
        summary,
        problems,
        dispatch: listedDispatchOf(result)!,
        json: caseJson(result),
      });
    }
  }

  json(header: RunHeader, { submitted }: KernelNames, log: EventLog): object {
    const { capture } = header;
    const cases = this.cases.map(({ json }) => json);
    const outcome = runJson(header, cases);
    return {
      ...outcome,
      dispatches: capture?.submitted,
      checked: capture?.checked,
      omitted: capture?.omitted,
      notes: capture && [
        ...describeOmissions(capture),
        ...outcome.coverage.gaps.map(({ message }) => message),
      ],
      kernels: Array.from(submitted, ([{ name, file, entry }, dispatches]) => ({
        name,
        file,
        entry,
        dispatches,
      })),
      replay: capture?.replay && {
        ...capture.replay,
        findingsBefore: undefined,
        findings: mapValues(replayFindingsOf(capture, this.dispatches()), (findings) =>
          findings.map((finding) => ({ ...finding, successors: undefined })),
        ),
      },
      resources: log.resources,
      events: log.events.map((event) => eventJson(log, event)),
      findings: [
        ...ownFindingsOf(header).map((problem) => problemJson(problem)),
        ...this.findings().map(({ problem, first, dispatches, variants }) => ({
          ...problemJson(problem),
          dispatch: first,
          dispatches,
          variants,
        })),
      ],
    };
  }

  text(header: RunHeader, kernels: KernelNames): string {
    const sources = Object.fromEntries(
      Array.from(kernels.submitted.keys(), ({ file, source }) => [file, source]),
    );
    const groups = this.findings();
    const findings = groups.filter(({ severity }) => severity !== 'info');
    const all = [...ownFindingsOf(header), ...groups];
    const warnings = all.filter(({ severity }) => severity === 'warning').length;
    const notes = all.filter(({ severity }) => severity === 'info').length;
    const errors = ownFindingsOf(header).filter(isError).length;
    const besides = [
      header.capture?.hasFailed && 'The program failed, which is an error.',
      errors > 0 && `${plural(errors, 'error')} outside those.`,
      warnings > 0 && `${plural(warnings, 'warning')}.`,
      notes > 0 && `${plural(notes, 'note')}, which --json and the window list.`,
    ].filter(Boolean);
    const described = findings.slice(0, MOST_FINDINGS).map((group) => {
      const spread = group.dispatches > 1 ? `, and in ${describeSpread(group)} in all` : '';
      return `${problemText(group.problem, sources)}\n${styled('gray', `First seen in dispatch ${group.first}${spread}.`)}\n`;
    });
    const nan = this.cases.find(({ dispatch }) => dispatch.hasNan)?.dispatch;
    const omissions = header.capture ? describeOmissions(header.capture) : [];
    const { screened = 0, unconfirmed = 0, ...others } = header.capture?.omitted ?? {};
    const rest = [
      [screened + unconfirmed, 'checked on the GPU alone'] as const,
      [Object.values(others).reduce((sum, count) => sum + count, 0), 'not checked'] as const,
    ].flatMap(([count, how]) => (count > 0 ? `${formatCount(count)} ${how}` : []));
    const counts = describeCounts(countVerdicts(this.cases)) || 'none was kept, which is an error';
    return [
      '',
      adapterLine(header.adapter),
      ...ownFindingsOf(header).map((problem) => `${problemText(problem)}\n`),
      ...described,
      ...more(findings.length - MOST_FINDINGS, 'finding'),
      ...this.replayLines(header),
      ...this.kernelLines(kernels),
      ...(nan
        ? [
            `The first kept dispatch to write a NaN or an infinity is #${nan.number} ${printable(nan.kernel)}.`,
          ]
        : []),
      ...omissions.map((text) => `${styled('yellow', 'note')}: ${printable(text)}`),
      ...(header.capture ? describeChecks(header.capture) : []),
      [
        `${plural(header.capture?.submitted ?? 0, 'dispatch', 'dispatches')}: ${[counts, ...rest].join(', ')}.`,
        ...besides,
      ].join(' '),
    ].join('\n');
  }

  sarifFiles(): SarifFile[] {
    return this.findings().map(({ file, problem }) => ({ path: file, problems: [problem] }));
  }

  private dispatches(): ListedDispatch[] {
    return this.cases.map(({ dispatch }) => dispatch);
  }

  private replayLines(header: RunHeader): string[] {
    const isComplete = concludeRun(header, tallyOf(this.cases.map(({ json }) => json))).coverage.complete;
    const lines = describeReplay(header, this.dispatches(), isComplete).map(({ topic, text }) => {
      const colour = REPLAY_COLOURS[topic];
      return `${topic === 'read-back' ? '  ' : ''}${colour ? styled(colour, printable(text)) : printable(text)}`;
    });
    return lines.length > 0 ? [...lines, ''] : [];
  }

  private findings(): (FindingGroup & { problem: Problem })[] {
    const byNumber = new Map(this.cases.map(({ dispatch, problems }) => [dispatch.number, problems]));
    return groupFindings(this.dispatches()).flatMap((group) => {
      const problem = problemOf(group, byNumber.get(group.first) ?? []);
      return problem ? { ...group, problem } : [];
    });
  }

  /** In the order of their first dispatches. Of too many, those that passed are left out first. */
  private kernelLines({ submitted }: KernelNames): string[] {
    const byKernel = new Map(Array.from(submitted.keys(), ({ name }): [string, Entry[]] => [name, []]));
    for (const entry of this.cases) byKernel.get(entry.dispatch.kernel)?.push(entry);
    const rows = Array.from(submitted, ([{ name }, total]) => {
      const own = byKernel.get(name) ?? [];
      const worst = own.toSorted(byUrgency).find(({ verdict }) => verdict !== 'pass') ?? own.at(0);
      return { name: printable(name), total, own, worst, verdict: worst?.verdict ?? 'unchecked' };
    });
    const shown = rows
      .toSorted((a, b) => +(a.verdict === 'pass') - +(b.verdict === 'pass') || byUrgency(a, b))
      .slice(0, MOST_KERNELS);
    const width = Math.max(...shown.map(({ name }) => name.length));
    const lines = rows
      .filter((row) => shown.includes(row))
      .map(({ name, total, own, worst, verdict }) => {
        const counts = [
          describeCounts(countVerdicts(own)),
          own.length < total && `${formatCount(total - own.length)} not kept`,
        ];
        const why =
          worst && verdict !== 'pass' ? `  #${worst.dispatch.number}: ${printable(worst.summary)}` : '';
        return `${verdictText(verdict)} ${name.padEnd(width)}  ${counts.filter(Boolean).join(', ')}${styled('gray', why)}`;
      });
    return [...lines, ...more(rows.length - shown.length, 'kernel')];
  }
}

function eventJson(log: EventLog, event: ProgramEvent): object {
  const [host, ...callers] = stackOf(log, event);
  return { ...event, stack: undefined, pipeline: undefined, host, callers: host && callers };
}

function ownFindingsOf({ capture }: RunHeader): Problem[] {
  return capture?.problems?.filter((problem) => !isGap(problem)) ?? [];
}

function more(count: number, noun: string): string[] {
  return count > 0 ? [`… and ${plural(count, `more ${noun}`)}, which --json and the window list.`] : [];
}

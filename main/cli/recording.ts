import {
  adapterFor,
  type Agenda,
  type CaseResult,
  countVerdicts,
  describeCounts,
  type Gpus,
  isError,
  isFinding,
  isNoAdapter,
  messageOf,
  newRun,
  plural,
  type RunHeader,
  type RunIntent,
  type RunRequest,
  type Setup,
} from '@core';
import { writeWhole } from '../files/disk';
import { renderReport } from '../report/report';
import type { RunStore } from '../store/run-store';
import { EXIT, exitStatusOf, printJson, type RecordFlags } from './command';
import { exitOnceFlushed } from './exit';
import { caseJson, runJson } from './json';
import { type JunitCase, junitXml } from './junit';
import { keptAs, storeIfAny, tellDropped } from './stored';
import { adapterLine } from './text';

const INTERRUPTIONS = ['SIGINT', 'SIGTERM'] as const;

/** A run under way on the command line: it stores cases as they end, and closes with the outcome. */
export class Recording {
  private readonly store: RunStore | undefined;
  private readonly cases: Omit<JunitCase, 'seconds'>[] = [];
  private readonly seconds: number[] = [];
  private lastAdded = performance.now();
  private closing: Promise<void> | undefined;
  private hasErrorFinding = false;

  constructor(
    readonly header: RunHeader,
    private readonly flags: RecordFlags,
    private readonly agenda?: Agenda,
  ) {
    this.store = storeIfAny(flags);
    this.say(adapterLine(header.adapter));
  }

  /** On the adapter that the request gets for a kernel with this setup. An interruption finishes it. */
  static async start(
    title: string,
    { setup, agenda, ...intent }: RunIntent & { request: RunRequest; setup: Setup; agenda?: Agenda },
    gpus: Gpus,
    flags: RecordFlags,
  ): Promise<Recording> {
    const adapter = await adapterFor(intent.request, gpus, setup);
    // Had the request insisted on a GPU, it would have been refused by now.
    await gpus.standard().catch((error: unknown) => {
      if (!isNoAdapter(error)) throw error;
      console.error(`${messageOf(error)}\nSo this runs on the CPU reference.`);
    });
    const recording = new Recording(newRun(title, adapter, intent), flags, agenda);
    for (const signal of INTERRUPTIONS) process.on(signal, recording.interrupt);
    return recording;
  }

  /** Prints a line for people, unless JSON was asked for. */
  say(text: string): void {
    if (!this.flags.json) console.log(text);
  }

  add(results: CaseResult[]): void {
    if (this.closing) return;
    const now = performance.now();
    this.seconds.push(...results.map(() => (now - this.lastAdded) / 1000 / results.length));
    this.lastAdded = now;
    tellDropped(this.store?.append(this.header, results, this.agenda));
    for (const result of results) this.cases.push(caseJson(result));
    this.hasErrorFinding ||= results.some(({ problems }) => problems.filter(isFinding).some(isError));
  }

  /** `extra` joins the JSON document. */
  async finish(extra: object = {}): Promise<void> {
    await (this.closing ??= this.close(extra));
    for (const signal of INTERRUPTIONS) process.off(signal, this.interrupt);
  }

  /** The finished cases are handed over, but never as a run that has passed. */
  private readonly interrupt = (): void => {
    const error = `Interrupted after ${this.cases.length} of ${plural(this.header.planned ?? 1, 'case')}.`;
    if (this.closing) return;
    console.error(error);
    this.closing = this.close({ verdict: 'error', error, interrupted: true }).then(() =>
      exitOnceFlushed(EXIT.interrupted),
    );
  };

  private async close(extra: object): Promise<void> {
    const { header, cases, flags, store } = this;
    if (cases.length === 0) store?.append(header, [], this.agenda);
    const timed = cases.map((entry, index) => ({ ...entry, seconds: this.seconds[index] }));
    if (flags.junit) await writeWhole(flags.junit, junitXml(header.title, timed));
    if (flags.report && store) await writeWhole(flags.report, await renderReport(store, [header.id]));
    store?.close();
    if (flags.json) printJson({ ...runJson(header, cases), ...extra });
    this.say(`${describeCounts(countVerdicts(cases)) || 'No cases'}.${keptAs(store && header)}`);
    process.exitCode = exitStatusOf(cases) || (this.hasErrorFinding ? EXIT.failed : EXIT.ok);
  }
}

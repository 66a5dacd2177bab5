import { adapterFor, gpuIfAny, type Gpus } from '@core/backend/choice';
import type { Setup } from '@core/kernel/setup';
import { isError } from '@core/problem';
import { isFinding } from '@core/reference/checks/findings';
import { type CaseResult, newRun, type RunHeader, type RunIntent } from '@core/record/record';
import type { RunRequest } from '@core/record/request';
import { countVerdicts, describeCounts, type Verdict } from '@core/verdict';
import { writeWhole } from '../files/disk';
import { dataFolder } from '../machine/home';
import { renderReport } from '../report/report';
import { RunStore } from '../store/run-store';
import { EXIT, exitStatusOf, printJson, type RecordFlags } from './command';
import { caseJson, runJson } from './json';
import { tellDropped } from './stored';
import { adapterLine } from './text';

/** A run under way on the command line: it stores cases as they end, and closes with the outcome. */
export class Recording {
  private readonly store = new RunStore(dataFolder());
  private readonly cases: { verdict: Verdict }[] = [];
  private hasErrorFinding = false;

  constructor(
    readonly header: RunHeader,
    private readonly flags: RecordFlags,
  ) {
    this.say(adapterLine(header.adapter));
  }

  /** On the adapter that the request gets for a kernel with this setup. */
  static async start(
    title: string,
    { setup, ...intent }: RunIntent & { request: RunRequest; setup: Setup },
    gpus: Gpus,
    flags: RecordFlags,
  ): Promise<Recording> {
    if (intent.request.on === 'auto' && !(await gpuIfAny(gpus)))
      console.error(
        'WebGPU has no adapter here, so this runs on the CPU reference. "lanescope adapters" says what to install.',
      );
    return new Recording(newRun(title, await adapterFor(intent.request, gpus, setup), intent), flags);
  }

  /** Prints a line for people, unless JSON was asked for. */
  say(text: string): void {
    if (!this.flags.json) console.log(text);
  }

  add(results: CaseResult[]): void {
    tellDropped(this.store.append(this.header, results));
    for (const result of results) this.cases.push(caseJson(result));
    this.hasErrorFinding ||= results.some(({ problems }) => problems.filter(isFinding).some(isError));
  }

  /** `extra` joins the JSON document. */
  async finish(extra: object = {}): Promise<void> {
    const { header, cases, flags, store } = this;
    if (cases.length === 0) this.add([]);
    if (flags.report) await writeWhole(flags.report, await renderReport(store, [header.id]));
    store.close();
    if (flags.json) printJson({ ...runJson(header, cases), ...extra });
    this.say(`${describeCounts(countVerdicts(cases)) || 'No cases'}. Kept as run ${header.id}.`);
    process.exitCode = exitStatusOf(cases) || (this.hasErrorFinding ? EXIT.failed : EXIT.ok);
  }
}

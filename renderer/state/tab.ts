// One open kernel. Fields are replaced and never changed in place, so their values stay plain, cloneable data.
import { computed, type ComputedRef, shallowReactive } from 'vue';
import { mapValues } from '@core/collections';
import type { DataFiles } from '@core/data/files';
import { conditionsBehind } from '@core/present/conditions';
import type { Place, Problem } from '@core/problem';
import type { Output, Performed, RunHeader } from '@core/record/record';
import { type Kernel, locateInSetup, type Outline, type Profile, setupFileOf } from '@core/surface/window';
import type { Trace, TraceRequest } from '@core/trace/format';
import type { TabOrigin, TabState } from '@main/api/workspace-state';
import { Debugger, type DebugPosition } from './debugger';
import { invocationOf, type Selection, selectionIn, selectionOfLane } from '../views/output/selection';
import { sameData, sameSettings } from './same-inputs';
import { type Documents, TextFile } from './text-file';

export interface Line {
  file: string;
  line: number;
}

export interface Outcome {
  header: RunHeader;
  result: Performed;
  /** These are the run's problems, once `result` also has those of a later trace. */
  ownProblems?: Problem[];
  /** This is the output of the previous run. */
  previous?: Output;
  previousTrace?: Trace;
  /** This is the latest earlier profile, even if other runs came between. */
  previousProfile?: Profile;
  /** The run read these texts. */
  documents: Documents;
  /** Whether it comes from the store, and so maybe from another adapter. */
  isRestored?: boolean;
}

export class Tab {
  readonly id: string;
  origin: TabOrigin;
  file: string;
  /** The sources and the setup, by their names in the kernel's folder. */
  files: Record<string, TextFile>;
  combination: TabState['combination'];
  lastRun: TabState['lastRun'];

  /** The document in the editor. */
  shown: string;
  showsSetupAsForm = true;
  /** A place that the editor is asked to go to. */
  sought: Place | undefined = undefined;
  /** The data files as they were last read. A kernel that has no folder has no others. */
  data: DataFiles = {};
  /** The other sources that it was last loaded with. An include may come to mean another file, with no edit. */
  loadedSources: string[] = [];
  /** These data files were read once and are now gone from disk. No run reads them, but Save As writes them. */
  goneData: DataFiles = {};
  /** Counts the changes to files that it reads and that are not among `files`. */
  outsideChanges = 0;
  diagnostics: Problem[] = [];
  outline: Outline | undefined = undefined;
  outcome: Outcome | undefined = undefined;
  /** The pass, from 1, after which its runs stop. */
  stopAfter: number | undefined = undefined;

  readonly debug: Debugger;
  caretLine = 1;
  private selected: Selection = {};
  /** This is cached, as the setup and the data may be large. */
  private readonly hasOtherInputs: ComputedRef<boolean>;

  constructor({
    id = crypto.randomUUID(),
    origin,
    file,
    documents,
    combination,
    lastRun,
    debug,
  }: Omit<TabState, 'id'> & { id?: string }) {
    this.id = id;
    this.origin = origin;
    this.file = this.shown = file;
    const states: TabState['documents'] = { [setupFileOf(file)]: { text: '' }, ...documents };
    this.files = mapValues(states, (state, name) => new TextFile(`${id}/${name}`, state));
    this.combination = combination;
    this.lastRun = lastRun;
    this.debug = new Debugger(debug);
    const tab = shallowReactive(this);
    this.hasOtherInputs = computed(() => !tab.hasInputsOfRun());
    return tab;
  }

  static of(origin: TabOrigin, kernel: Kernel): Tab {
    const setup = Object.keys(kernel.setup).length > 0 ? `${JSON.stringify(kernel.setup, null, 2)}\n` : '';
    const texts = { ...kernel.sources, [setupFileOf(kernel.file)]: setup };
    const documents = mapValues(texts, (text) => ({ text, saved: text }));
    return Object.assign(new Tab({ origin, file: kernel.file, documents }), { data: kernel.data });
  }

  get state(): TabState {
    const { id, origin, file, files, combination, lastRun } = this;
    const documents = mapValues(files, ({ state }) => state);
    return { id, origin, file, documents, combination, lastRun, debug: this.debug.state };
  }

  /** The texts that a run would read now. They are not for saving, as a file that is gone has none here. */
  get documents(): Documents {
    return mapValues(this.files, ({ text, isGone, fault }) => ({ text: isGone || fault ? '' : text }));
  }

  get breakpoints(): Line[] {
    return Object.entries(this.files).flatMap(([file, { breakpoints }]) =>
      breakpoints.map((line) => ({ file, line })),
    );
  }

  get path(): string | undefined {
    return this.origin.kind === 'file' ? this.origin.path : undefined;
  }

  /** The case or the file that it was opened as. */
  get caseId(): string {
    return 'caseId' in this.origin ? this.origin.caseId : this.file + (this.combination ?? '');
  }

  /** Whether it differs from the catalog's or the capture's kernel, or from the stored one, that it was opened as. */
  get isEditedCopy(): boolean {
    const { origin, isEdited } = this;
    return 'caseId' in origin && (isEdited || (origin.kind === 'run' && Boolean(origin.isEdited)));
  }

  get caret(): Line {
    return { file: this.shown, line: this.caretLine };
  }

  get setupFile(): string {
    return setupFileOf(this.file);
  }

  get sourceFiles(): string[] {
    return [...new Set([this.file, ...Object.keys(this.files)])].filter((name) => name !== this.setupFile);
  }

  get editedFiles(): string[] {
    return Object.keys(this.files).filter((name) => this.files[name].isEdited);
  }

  get goneFiles(): string[] {
    return Object.keys(this.files).filter((name) => this.files[name].isGone);
  }

  get isEdited(): boolean {
    return this.editedFiles.length > 0;
  }

  /** Whether a source, a setting or a data file has changed since the run that is shown. */
  get isStale(): boolean {
    return this.hasOtherInputs.value || this.sourceFiles.some((name) => this.hasChangedSinceRun(name));
  }

  /** Lists the diagnostics of the present text, and the last run's problems in whatever has not changed since. */
  get problems(): Problem[] {
    const keyOf = ({ message, place }: Problem): string => `${place?.file}:${place?.offset}:${message}`;
    const known = new Set(this.diagnostics.map(keyOf));
    const { problems = [], kernel } = this.outcome?.result ?? {};
    // A new mapping leaves the setup's problems standing, but moves their places.
    const isMoved = kernel && this.hasChangedSinceRun(this.setupFile) && !this.hasOtherInputs.value;
    const isCurrent = (file: string): boolean =>
      (isMoved && file === this.setupFile) || !this.hasChangedSinceRun(file);
    const ofRun = (isMoved ? this.locate(problems, kernel) : problems).filter(
      (problem) =>
        !known.has(keyOf(problem)) &&
        (problem.place ? isCurrent(problem.place.file) : problem.cell || !this.isStale),
    );
    return [...this.diagnostics, ...ofRun];
  }

  get selection(): Selection {
    return this.selected;
  }

  /** The debugger follows the selection within its workgroup. While it is off, it follows anywhere, to start there. */
  set selection(selection: Selection) {
    const { debug } = this;
    const who = invocationOf(selection, this.outcome?.result.output);
    this.selected = selection;
    if (!who) return;
    const { pass, workgroup, localIndex: invocation } = who;
    if (debug.place.pass === pass && debug.place.workgroup === workgroup) debug.aimAt({ invocation });
    else if (!debug.logging) debug.aimAt({ pass, workgroup, invocation, step: undefined });
  }

  /** Each run traces this while the debugger is on. */
  get tracing(): TraceRequest | undefined {
    return this.debug.request;
  }

  get debugPosition(): DebugPosition | undefined {
    return this.debug.debugPositionIn(this.outcome?.result.traces?.[0]);
  }

  /** The debugger's row in the trace. */
  get step(): number | undefined {
    return this.debugPosition?.row;
  }

  set step(row: number | undefined) {
    if (row !== undefined) this.moveTo(row);
  }

  /** Shows a run, and selects its first wrong value unless the selected one is still wrong. */
  show(outcome: Outcome): Outcome {
    const { header, result, previous, previousProfile, documents = {} } = this.outcome ?? {};
    this.debug.followEdits(documents, outcome.documents);
    this.outcome = {
      ...outcome,
      previousTrace: result?.traces?.[0],
      previousProfile: result?.profile ?? previousProfile,
      previous: header === outcome.header ? previous : (result?.output ?? previous),
    };
    this.debug.writers = outcome.result.traces?.[0].writers;
    this.debug.arriveIn(outcome.result);
    if (this.debugPosition) this.selectLane(this.debugPosition.invocation);
    else if (!this.debug.logging) this.selection = selectionIn(outcome.result, this.selection);
    // A run without a trace, such as a check, leaves the debugger where it is.
    else this.selected = selectionIn(outcome.result, this.selection);
    return this.outcome;
  }

  /** Shows traces that were taken of the run on show, in place of its last ones. */
  showTraces({ traces, problems }: Pick<Performed, 'traces' | 'problems'>): void {
    if (!this.outcome || !traces) return;
    const { result, ownProblems = result.problems.filter(outlivesTrace) } = this.outcome;
    const added = problems.filter(({ message }) => !ownProblems.some((own) => own.message === message));
    this.outcome = {
      ...this.outcome,
      ownProblems,
      result: { ...result, traces, problems: [...ownProblems, ...added] },
    };
    const conditions = conditionsBehind(result);
    if (conditions) this.debug.aimAt({ conditions });
    if (traces[0].request.writer) this.debug.adopt(traces[0]);
    this.debug.arriveIn({ traces });
    if (this.debugPosition) this.selectLane(this.debugPosition.invocation);
  }

  /** Selects an invocation of the traced workgroup. */
  selectLane(localIndex: number): void {
    if (this.outcome) this.selection = selectionOfLane(this.outcome.result, localIndex, this.selection);
  }

  moveTo(row: number, localIndex: number = this.debug.place.invocation): void {
    const trace = this.outcome?.result.traces?.[0];
    if (!trace) return;
    const isOther = localIndex !== this.debug.place.invocation;
    this.debug.moveTo(trace, row, localIndex);
    if (isOther) this.selectLane(localIndex);
  }

  /** Shows a run from the store. */
  restore(
    { header, result }: Pick<Outcome, 'header' | 'result'>,
    lastRun: NonNullable<TabState['lastRun']>,
  ): void {
    const { setupText = this.documents[this.setupFile].text } = lastRun;
    const texts = { ...result.kernel.sources, [this.setupFile]: setupText };
    this.data = result.kernel.data;
    this.loadedSources = [];
    if (result.traces && !this.debug.logging) this.debug.adopt(result.traces[0]);
    this.lastRun = { ...lastRun, setupText };
    this.show({ header, result, isRestored: true, documents: mapValues(texts, (text) => ({ text })) });
  }

  goTo(place: Place): void {
    if (!Object.hasOwn(this.files, place.file)) return;
    this.shown = place.file;
    this.showsSetupAsForm &&= place.file !== this.setupFile;
    this.sought = place;
  }

  /** Gives problems that lie in the setup their place in its text. */
  locate(problems: Problem[], { setup }: Kernel): Problem[] {
    return locateInSetup(problems, setup, this.setupFile, this.documents[this.setupFile].text);
  }

  hasChangedSinceRun(name: string): boolean {
    const ran = this.textOfRun(name);
    return ran !== undefined && ran !== this.documents[name]?.text;
  }

  /** Save As may have renamed the kernel and its setup since the run. */
  private textOfRun(name: string): string | undefined {
    if (!this.outcome) return undefined;
    const { documents, result } = this.outcome;
    const former = { [this.file]: result.kernel.file, [this.setupFile]: setupFileOf(result.kernel.file) };
    return (documents[name] ?? documents[former[name]])?.text;
  }

  private hasInputsOfRun(): boolean {
    const { outcome, setupFile, path, data } = this;
    if (!outcome) return true;
    const { text } = this.documents[setupFile];
    const ran = this.textOfRun(setupFile) ?? text;
    const { kernel } = outcome.result;
    const hasFiles = (): boolean =>
      this.loadedSources.every((name) => Object.hasOwn(kernel.sources, name)) && sameData(kernel.data, data);
    return sameSettings(setupFile, ran, text) && (!path || hasFiles());
  }
}

/** What says that a trace is missing, partial or of another execution goes when another trace takes its place. */
function outlivesTrace({ kind, severity }: Problem): boolean {
  return (
    severity === 'error' || (kind !== 'not-traced' && kind !== 'cut-off' && kind !== 'trace-changed-result')
  );
}

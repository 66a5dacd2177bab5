// Reads a recording, live or from a file, into one log of events, and hands over each kept dispatch with its snapshots.
import { type AdapterInfo, describeAdapter, type Runtime } from '../gpu/adapter';
import type { Screening } from '../instrument/sanitizer/screening';
import type { Problem } from '../problem';
import type { CaptureTally, Omission } from '../record/capture';
import { gapOf } from '../record/coverage';
import { type EventLog, type EventOf, joinLogs } from '../record/events';
import { BadEntry, type ByteTools, Contents } from './contents';
import { type Command, type Entry, type EntryOf, RECORDING_LIMITS } from './format';
import { KernelNames } from './kernel-names';
import { type AwaitedDispatch, type RecordedDispatch, recordedDispatchOf } from './recorded-dispatch';
import { BUDGET_RESERVE, CAPTURE_BUDGET, type CaptureFilter, Selection } from './selection';
import { Stream } from './stream';
import { suspectKeysOf, unconfirmed, unscreened } from './suspicions';
import { UNRECORDED } from './unrecorded';

const MOST_PROBLEMS_OF_A_KIND = 20;

/** A submit of which something has yet to be heard. */
interface OpenSubmit {
  /** Its position among the events. It is absent if the log was full. */
  event: number | undefined;
  hasOutcome: boolean;
  /** It has only render passes, so nothing is lost with its outcome. */
  onlyRenders: boolean;
  /** The dispatches whose results have not come, by their positions among its commands. */
  awaited: Map<number, AwaitedDispatch>;
}

interface Recorder {
  stream: Stream;
  submits: Map<number, OpenSubmit>;
  /** The ids of all its submits, whether they are open, settled or no part of the capture. */
  submitIds: Set<number>;
  /** The GPU has not ended the first awaited dispatch, though the recorder has been waiting for it. */
  isOverdue: boolean;
}

export class Intake {
  readonly tally: CaptureTally = { submitted: 0, omitted: {}, notes: [] };
  readonly log: EventLog = joinLogs([]);
  readonly contents: Contents;
  readonly kernels = new KernelNames();
  /** It is undefined until the program has asked for one. */
  hasAdapter: boolean | undefined;
  /** The adapter of the first dispatch, or of the first call that was refused. */
  adapter: AdapterInfo | undefined;
  runtime: Runtime = { runtime: '', flags: [] };
  /** Once it is false, further calls are no part of the capture. */
  isOpen = true;
  /** It grows whenever some of what is awaited arrives. */
  advance = 0;
  private readonly recorders = new Map<string, Recorder>();
  private readonly selection = new Selection();
  /** These are the suspects that a kept dispatch has shown. */
  private readonly shown = new Set<string>();
  private characters = 0;
  private latestAdapter: AdapterInfo | undefined;

  constructor(
    public filter: CaptureFilter,
    tools: ByteTools,
    private readonly onDispatch: (dispatch: RecordedDispatch) => void,
  ) {
    // Uploads and read-backs have one budget more.
    this.contents = new Contents(tools, (BUDGET_RESERVE + 1) * (filter.budget ?? CAPTURE_BUDGET.bytes));
  }

  get isAwaiting(): boolean {
    return [...this.recorders.values()].some(({ submits }) => submits.size > 0);
  }

  /** The events before this position will not change any more. */
  get settled(): number {
    const firsts = Array.from(this.recorders.values(), ({ submits }) => [...submits.values()].at(0)?.event);
    return firsts.reduce<number>((least, event) => Math.min(least, event ?? least), this.log.events.length);
  }

  submittedBy(recorder: string): number {
    return this.recorders.get(recorder)?.stream.submitted ?? 0;
  }

  /** Says whether the entry is a part of the capture. One that contradicts those before it throws `BadEntry`. */
  accept(name: string, entry: Entry, characters = 0): boolean {
    if (entry.kind !== 'contents') this.characters += characters;
    if (this.characters > RECORDING_LIMITS.characters) {
      this.report(UNRECORDED.room);
      return false;
    }
    const recorder = this.recorders.get(name) ?? {
      stream: new Stream(this.log),
      submits: new Map(),
      submitIds: new Set(),
      isOverdue: false,
    };
    this.recorders.set(name, recorder);
    const { stream } = recorder;
    switch (entry.kind) {
      case 'start':
        this.runtime = { runtime: entry.runtime ?? '', flags: entry.flags ?? [] };
        break;
      case 'calls-only':
        throw new BadEntry('A recording of calls alone cannot be taken in here.');
      case 'asked':
        this.hasAdapter ||= entry.hasAdapter;
        break;
      case 'adapter':
        this.latestAdapter = this.adapterOf(entry);
        stream.adapters.set(entry.id, this.latestAdapter);
        break;
      case 'stack':
      case 'module':
      case 'pipeline':
        stream.describe(entry);
        break;
      case 'contents':
        recorder.isOverdue = false;
        this.advance++;
        return this.contents.addPiece(name, entry);
      case 'frame':
      case 'create':
      case 'destroy':
      case 'upload':
      case 'read':
        return this.isOpen && this.addCall(stream, entry);
      case 'submit':
        if (recorder.submitIds.has(entry.id)) throw new BadEntry(`There is a submit ${entry.id} already.`);
        if (this.isOpen) this.addSubmit(recorder, entry);
        recorder.submitIds.add(entry.id);
        return this.isOpen;
      case 'outcome':
      case 'snapshots':
      case 'screened':
      case 'lost':
        return this.addResult(recorder, entry);
      case 'overdue':
        recorder.isOverdue = true;
        break;
      case 'gap':
        this.report(gapOf(entry.gap, entry.message, entry.repair));
        break;
      case 'end':
        this.close();
        if (entry.failure) this.tally.notes.push(entry.failure);
        this.tally.hasFailed ||= entry.failure === undefined ? undefined : true;
    }
    return true;
  }

  /** Nothing more will come from this recorder, or without one, from any. */
  close(name?: string): void {
    for (const [each, { submits, isOverdue }] of this.recorders) {
      if (name !== undefined && each !== name) continue;
      const open = [...submits.values()];
      const waiting = open.filter(({ awaited }) => awaited.size > 0);
      if (isOverdue && waiting.length > 0) this.report(neverFinished(waiting[0]));
      for (const { awaited } of waiting) for (const { event } of awaited.values()) this.lose(event, 'unsent');
      if (waiting.length === 0 && open.some(({ onlyRenders }) => !onlyRenders))
        this.report(UNRECORDED.outcome);
      this.recorders.delete(each);
    }
  }

  /** Adds a finding or a gap that belongs to no kept dispatch. One that has come before is counted. */
  report(problem: Problem): void {
    const problems = (this.tally.problems ??= []);
    const ofKind = problems.filter(({ kind }) => kind === problem.kind);
    const same = ofKind.find(
      ({ message, resource }) => message === problem.message && resource === problem.resource,
    );
    if (same) same.count = (same.count ?? 1) + 1;
    else if (ofKind.length < MOST_PROBLEMS_OF_A_KIND) problems.push({ count: 1, ...problem });
  }

  private get isFull(): boolean {
    return this.log.events.length >= RECORDING_LIMITS.events;
  }

  private adapterOf({ info, features, languageFeatures, limits, runtime }: EntryOf<'adapter'>): AdapterInfo {
    const gpu = { wgslLanguageFeatures: new Set(languageFeatures) };
    return describeAdapter(
      gpu,
      { info, features: new Set(features), limits },
      runtime ? { runtime, flags: [] } : this.runtime,
    );
  }

  private addCall(stream: Stream, entry: Parameters<Stream['addCall']>[0]): boolean {
    if (this.isFull) return false;
    if ('contents' in entry) this.contents.require(entry.contents);
    stream.addCall(entry);
    if (entry.kind !== 'upload' || entry.refusal === undefined) return true;
    const event = this.log.events.length - 1;
    const { label } = this.log.resources[(this.log.events[event] as EventOf<'upload'>).to.resource];
    this.adapter ??= this.latestAdapter;
    this.report(refused(`an upload${label && ` to "${label}"`}`, entry.refusal, event));
    return true;
  }

  private addSubmit({ stream, submits }: Recorder, entry: EntryOf<'submit'>): void {
    const { commands } = entry;
    const { events } = this.log;
    const event = this.isFull ? undefined : events.length;
    const onlyRenders = commands.every(({ kind }) => kind === 'render');
    const open: OpenSubmit = { event, hasOutcome: false, onlyRenders, awaited: new Map() };
    if (event === undefined) {
      submits.set(entry.id, open);
      for (const command of commands) if (command.kind === 'dispatch') this.countUnlogged(stream, command);
      return;
    }

    // All are translated before any is added, so that a bad one leaves no half of a submit.
    const translated = commands.map((command) =>
      command.kind === 'dispatch' ? stream.dispatchOf(command, event) : stream.eventOf(command, event),
    );
    events.push({ kind: 'submit', commands: commands.length, stack: stream.stackOf(entry) });
    submits.set(entry.id, open);
    translated.forEach((own, position) => {
      const command = commands[position];
      if (own.kind !== 'dispatch' || command.kind !== 'dispatch')
        return void events.push(own as EventOf<'copy'>);
      const { module, entry: name } = this.log.pipelines[own.pipeline];
      const adapter = stream.pipelineAdapters.get(own.pipeline)!;
      const kernel = this.kernels.count(this.log.modules[module].code, name, own.labels.at(0));
      const number = ++this.tally.submitted;
      stream.submitted++;
      this.adapter ??= adapter;
      const candidate = { number, names: [...own.labels, name], kernel: kernel.family, bytes: 0 };
      command.skipped ??= this.selection[command.isHeld ? 'admit' : 'consider'](candidate, this.filter);
      if (command.skipped) this.omit(command.skipped);
      else open.awaited.set(position, { number, event: events.length, kernel, adapter });
      events.push({ ...own, number, kernel: kernel.name, isKept: !command.skipped });
    });
  }

  private countUnlogged(
    stream: Stream,
    { skipped = 'budget' }: Extract<Command, { kind: 'dispatch' }>,
  ): void {
    this.tally.submitted++;
    stream.submitted++;
    this.omit(skipped);
  }

  private addResult(
    recorder: Recorder,
    entry: EntryOf<'outcome' | 'snapshots' | 'screened' | 'lost'>,
  ): boolean {
    if (!recorder.submitIds.has(entry.submit))
      throw new BadEntry(`No line before it is the submit ${entry.submit}.`);
    const open = recorder.submits.get(entry.submit);
    if (!open) return false;
    this.advance++;
    if (entry.kind === 'outcome') {
      open.hasOutcome = true;
      if (entry.refusal !== undefined) this.refuse(open.event, entry.refusal);
    } else {
      const awaited = open.awaited.get(entry.command);
      if (!awaited) return false;
      const dispatch = entry.kind === 'snapshots' && this.withSnapshots(awaited, entry);
      open.awaited.delete(entry.command);
      recorder.isOverdue = false;
      if (entry.kind === 'lost') {
        this.lose(awaited.event, entry.cause);
        if (entry.refusal) this.report(unscreened(awaited.kernel.name, awaited.number, entry.refusal));
      } else if (entry.screening) this.addScreening(awaited, entry.screening, Boolean(dispatch));
      else if (!dispatch) this.lose(awaited.event, 'budget');
      if (dispatch) this.onDispatch(dispatch);
    }
    if (open.hasOutcome && open.awaited.size === 0) recorder.submits.delete(entry.submit);
    return true;
  }

  /** A dispatch that was not kept is checked in full if it can have no error, and no warning that is not known. */
  private addScreening(
    { number, event, kernel }: AwaitedDispatch,
    screening: Screening,
    isKept: boolean,
  ): void {
    (this.log.events[event] as EventOf<'dispatch'>).isScreened = true;
    const keys = suspectKeysOf(kernel.family, screening);
    if (isKept) return keys.forEach((key) => this.shown.add(key));
    const isClean = screening.flaggedCount === 0 && keys.every((key) => this.shown.has(key));
    this.lose(event, isClean ? 'screened' : 'unconfirmed');
    if (!isClean) this.report({ ...unconfirmed(kernel.name, number, screening.suspects), event });
  }

  private refuse(event: number | undefined, cause: string): void {
    this.adapter ??= this.latestAdapter;
    this.report(refused('a submit', cause, event));
    if (event === undefined) return;
    const { commands } = this.log.events[event] as EventOf<'submit'>;
    for (const each of this.log.events.slice(event, event + 1 + commands)) each.isRefused = true;
  }

  /** It is undefined if some of the contents had no room. */
  private withSnapshots(
    awaited: AwaitedDispatch,
    snapshots: EntryOf<'snapshots'>,
  ): RecordedDispatch | undefined {
    const { contents, log } = this;
    const hashes = snapshots.bindings.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    for (const hash of hashes) contents.require(hash);
    if (!hashes.every((hash) => contents.get(hash))) return undefined;
    return recordedDispatchOf(log, awaited, snapshots, (hash) => contents.get(hash));
  }

  private lose(event: number, reason: Omission): void {
    (this.log.events[event] as EventOf<'dispatch'>).isKept = false;
    this.omit(reason);
  }

  private omit(reason: Omission): void {
    this.tally.omitted[reason] = (this.tally.omitted[reason] ?? 0) + 1;
  }
}

function refused(what: string, cause: string, event: number | undefined): Problem {
  return { severity: 'error', kind: 'refused-command', message: `WebGPU refused ${what}. ${cause}`, event };
}

/** Results come back a submit at a time, so any dispatch of the first that is awaited may be the one. */
function neverFinished({ awaited }: OpenSubmit): Problem {
  const suspects = [...awaited.values()];
  const kernels = [...new Set(suspects.map(({ kernel }) => kernel.name))].slice(0, 8).join(', ');
  const first = suspects[0].number;
  const last = suspects[suspects.length - 1].number;
  const subject = first === last ? `Dispatch ${first}` : `One of dispatches ${first} to ${last}`;
  return {
    severity: 'error',
    kind: 'never-finished',
    message: `${subject} (${kernels}) was submitted, and had not ended when the capture did.`,
    repair:
      'Look for a loop that never ends, in it or in work before it that was not kept. If it is only slow, give it longer.',
    event: suspects[0].event,
  };
}

// Opens a captured dispatch in a tab, from the timeline or from another dispatch.
import { proxy } from 'comlink';
import type { Run } from '@core/history/history';
import { type FindingGroup, problemOf } from '@core/present/dispatches';
import { describeNonFinite } from '@core/present/non-finite';
import type { KeptDispatch } from '@core/present/timeline';
import { refuse } from '@core/problem';
import { type CaseProgress, newRun } from '@core/record/record';
import { type DispatchCase, jobToRecheck } from '@core/surface/window';
import { follow } from '../state/debugging';
import { useHistory } from '../state/history';
import { useRunner } from '../state/runner';
import { engines } from '../state/session';
import type { Tab } from '../state/tab';
import { useTabs } from '../state/tabs';
import { type Selection, selectionOf } from '../views/output/selection';
import { useCaptures } from './captures';
import { useRecording } from './recording';
import { openByReplay, type ProducerFound, producerOf } from './replay/not-kept';

export async function openDispatch({ id, cases }: Run, number: number): Promise<Tab> {
  const kept = cases.find(({ dispatch }) => dispatch?.number === number);
  if (kept) await useHistory().openCase(id, kept.position);
  else await openByReplay(id, number);
  const recording = useRecording();
  recording.selectDispatch(number);
  recording.view = 'dispatch';
  return useTabs().active!;
}

/** Selects an event of the capture on show. A dispatch opens in the editor, and any other event at its host line. */
export async function openEvent(position: number): Promise<void> {
  const recording = useRecording();
  const { run, log, view, dispatch } = recording;
  const event = log.events.at(position);
  if (!run || !event) return;
  recording.select(position);
  const isBesideEditor = useTabs().active !== undefined;
  if (event.kind === 'dispatch' && !event.isRefused) {
    recording.showsHost = false;
    if (dispatch?.dispatch.number !== event.number) await returnTo(run, event.number);
    // The resources follow the selection, so they stay in view.
    recording.view = view === 'resources' ? view : 'dispatch';
  } else if (isBesideEditor) recording.showsHost = true;
  else if (view !== 'resources') recording.view = 'host';
}

/** A dispatch that already has a tab comes back as it was left, with its edits and its selection. */
async function returnTo(run: Run, number: number): Promise<void> {
  const tabs = useTabs();
  const kept = run.cases.find(({ dispatch }) => dispatch?.number === number);
  const tab = tabs.all.find(
    ({ origin }) => origin.kind === 'run' && origin.run === run.id && origin.position === kept?.position,
  );
  if (tab) tabs.activate(tab);
  else await openDispatch(run, number);
}

/** Opens the first dispatch that had the finding, at its line and its invocation. */
export async function openFinding(run: Run, group: FindingGroup): Promise<void> {
  const tab = await openDispatch(run, group.first);
  const problem = problemOf(group, tab.problems);
  if (problem) await follow(tab, problem);
}

export async function openFirstNan(run: Run): Promise<void> {
  const first = run.cases.find(({ dispatch }) => dispatch?.hasNan)?.dispatch;
  if (!first) return;
  const tab = await openDispatch(run, first.number);
  const { output, dispatch } = tab.outcome?.result ?? {};
  if (!output || !dispatch?.nan) return;
  tab.selection = dispatch.nan;
  useCaptures().answer = {
    run: run.id,
    number: first.number,
    ...describeNonFinite(output, dispatch.nan, tab.problems),
  };
}

/** Says what wrote a value that the dispatch was given. If a dispatch did, it opens that one at the store. */
export async function openProducer(run: Run, number: number, { buffer, scalar }: Selection): Promise<void> {
  if (buffer === undefined || scalar === undefined) return;
  await showSearch(run, number, () => producerOf(run.id, { number, buffer, scalar }));
}

async function showSearch(run: Run, number: number, search: () => Promise<ProducerFound>): Promise<void> {
  const captures = useCaptures();
  captures.answer = { run: run.id, number, message: 'Looking for the producer…' };
  const producer = await search().finally(() => (captures.answer = undefined));
  const { message, searchFurther } = producer;
  captures.answer = {
    run: run.id,
    number: producer.number ?? number,
    message,
    searchFurther: searchFurther && (() => showSearch(run, number, searchFurther)),
  };
  // The store's own invocation stays selected with the value, in place of the grid's guess.
  const writer = selectionOf({ invocation: producer.invocation });
  if (producer.number !== undefined) await follow(await openDispatch(run, producer.number), producer, writer);
  else if (producer.event !== undefined) useRecording().select(producer.event);
}

/** A run never changes, so the verdict on all the workgroups is a run of its own. */
export async function checkWhole({ run, position, id }: KeptDispatch, tab: Tab): Promise<void> {
  const runner = useRunner();
  const history = useHistory();
  const title = `whole check of ${id}`;
  await runner.occupy({ title, tab, total: 1 }, async () => {
    const { header: captured, result: stored } = await history.readCase(run, position);
    if (!stored.output)
      refuse("What the program's GPU wrote is no longer kept. Run the kernel to check it on this GPU.");
    const listener = proxy({
      progress: (current: CaseProgress) => runner.advance({ current }),
      interim: () => {},
    });
    const job = jobToRecheck(stored as DispatchCase, { task: 'run', on: 'auto', force: true });
    const result = await engines.running.use((engine) => engine.run(job, listener));
    const header = newRun(title, captured.adapter, { planned: 1 });
    await history.record(header, [result]);
    const setupText = `${JSON.stringify(result.kernel.setup, null, 2)}\n`;
    tab.restore({ header, result }, { run: header.id, position: 0, setupText });
  });
}

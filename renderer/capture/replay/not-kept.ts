// Reaches the dispatches that a capture did not keep, by replaying up to them.
import { proxy } from 'comlink';
import { messageOf, refuse } from '@core/problem';
import { withHostLines } from '@core/record/events';
import { type CaseResult, newRun, type Performed } from '@core/record/record';
import { plural } from '@core/wording';
import type { ArgumentOf, ResultOf } from '@main/api/contract';
import { Cancelled } from '../../engine/engine-host';
import { call } from '../../host/api';
import { useHistory } from '../../state/history';
import { useRunner } from '../../state/runner';
import { engines, useSession } from '../../state/session';
import { useTabs } from '../../state/tabs';
import { readerOf } from '../capture-reader';
import { useRecording } from '../recording';

/** Each takes a replay from the start. */
const MOST_REPLAYS_OF_A_SEARCH = 6;

async function replayUpTo(capture: string, number: number): Promise<Performed> {
  if (useSession().whyNoAdapter)
    refuse(`Dispatch ${number} was not kept, and replaying it needs an adapter.`);
  const { log } = useRecording();
  const result = await useRunner().occupy({ title: `replay up to #${number}`, total: 1 }, async () => {
    const job = await engines.running.use((engine) => engine.jobByReplay(log, readerOf(capture), number));
    return engines.running.use((engine) => engine.run(job, proxy({ progress: () => {}, interim: () => {} })));
  });
  if (!result) throw new Cancelled();
  const event = log.events[result.dispatch!.event!];
  return event.kind === 'dispatch'
    ? { ...result, problems: withHostLines(log, event, result.problems) }
    : result;
}

/** The dispatch becomes a run of its own. So that browsing does not fill History, the next one's run replaces it. */
export async function openByReplay(capture: string, number: number): Promise<void> {
  const history = useHistory();
  const tabs = useTabs();
  const result = await replayUpTo(capture, number);
  const header = newRun(`${result.id}, by replay`, await useSession().adapterFor('gpu', undefined), {
    planned: 1,
    isExcerpt: true,
  });
  await history.record(header, [result]);
  const before = tabs.all;
  await history.openCase(header.id, 0, capture);
  for (const { origin } of before.filter((tab) => !tabs.all.includes(tab)))
    if (origin.kind === 'run' && origin.capture) await history.supersede(origin.run);
}

export type ProducerFound = ResultOf<'findProducer'> & {
  /** A search that stopped at its limit goes on with this. */
  searchFurther?: () => Promise<ProducerFound>;
};

/** Searches from the dispatch in the editor, and replays those on the way that were not kept. */
export async function producerOf(
  run: string,
  cell: Omit<ArgumentOf<'findProducer'>, 'run' | 'replayed'>,
): Promise<ProducerFound> {
  const holder = useRecording().dispatch?.run ?? run;
  const replayed: CaseResult[] = holder === run ? [] : [(await useHistory().readCase(holder, 0)).result];
  let replays = 0;

  async function search(): Promise<ProducerFound> {
    for (const limit = replays + MOST_REPLAYS_OF_A_SEARCH; ; replays++) {
      const producer = await call('findProducer', { run, ...cell, replayed });
      const { missing, message } = producer;
      if (missing === undefined) return producer;
      if (replays === limit) {
        const stop = `The search stopped at its limit, after replaying ${plural(replays, 'later dispatch', 'later dispatches')} that left the value alone.`;
        return { ...producer, message: `${message} ${stop}`, searchFurther: search };
      }
      try {
        replayed.push(await replayUpTo(run, missing));
      } catch (error) {
        return error instanceof Cancelled
          ? { ...producer, message: `${message} Its replay was cancelled.`, searchFurther: search }
          : { ...producer, message: `${message} Its replay failed. ${messageOf(error)}` };
      }
    }
  }
  return search();
}

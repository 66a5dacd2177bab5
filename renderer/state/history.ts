import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import {
  describeDropped,
  type Dropped,
  labelOfRun,
  type RunAnnotations,
  type RunFilter,
  type RunListing,
  type StoreStatus,
} from '@core/history/history';
import { refusalIn } from '@core/history/inputs';
import { hostMistakesIn } from '@core/record/host-mistakes';
import type { Performed, PlannedCases, RunHeader } from '@core/record/record';
import { plural } from '@core/wording';
import type { ResultOf } from '@main/api/contract';
import { call } from '../host/api';
import { coalesce } from './coalesce';
import { usePrompts } from './prompts';
import { Tab } from './tab';
import { useTabs } from './tabs';

const PAGE = 100;

export const useHistory = defineStore('history', () => {
  const tabs = useTabs();
  const filter = shallowRef<RunFilter>({});
  const runs = shallowRef<ResultOf<'listRuns'>>([]);
  const hasMore = shallowRef(false);
  const status = shallowRef<StoreStatus>();
  /** The ids of the runs that the user has picked. */
  const selected = shallowRef<string[]>([]);
  /** The listings of the selected runs, which the filter may leave out of `runs`. */
  const held = shallowRef<RunListing[]>([]);
  /** The newest comes first. */
  const chosen = computed(() =>
    [...new Map([...held.value, ...runs.value].map((run) => [run.id, run])).values()]
      .filter(({ id }) => selected.value.includes(id))
      .sort((a, b) => b.createdAt.localeCompare(a.createdAt)),
  );
  /** These runs were deleted last. Views that show them watch this. */
  const deleted = shallowRef<string[]>([]);
  let limit = PAGE;

  const refresh = coalesce(async () => {
    const found = await call('listRuns', { filter: filter.value, limit: limit + 1 });
    const ids = selected.value;
    held.value = ids.length > 0 ? await call('listRuns', { filter: { ids }, limit: ids.length }) : [];
    hasMore.value = found.length > limit;
    runs.value = found.slice(0, limit);
    status.value = await call('storeStatus');
  });

  watch(filter, () => {
    limit = PAGE;
    return refresh();
  });

  function showMore(): Promise<void> {
    limit += PAGE;
    return refresh();
  }

  function noteChange(dropped: Dropped | undefined): void {
    if (dropped) usePrompts().tell({ text: describeDropped(dropped) });
    void refresh();
  }

  async function record(header: RunHeader, cases: Performed[], plannedCases?: PlannedCases): Promise<void> {
    noteChange(await call('appendCases', { header, cases, plannedCases }));
  }

  async function setCap(bytes: number): Promise<void> {
    const text =
      'The oldest runs with no name, note or pin lose their outputs and traces now. Each can still be run again.';
    const isBelow = bytes < (status.value?.bytes ?? 0);
    if (!isBelow || (await usePrompts().ask('Lower the cap?', text, 'Lower')))
      noteChange(await call('capStore', { bytes }));
  }

  async function annotate(run: string, annotations: Partial<RunAnnotations>): Promise<void> {
    await call('annotateRun', { run, annotations });
    await refresh();
  }

  /** Deletes a run that an edit started, once the next edit's run has replaced it. */
  async function supersede(run: string): Promise<void> {
    await call('deleteRuns', { runs: [run], unlessAnnotated: true });
    await refresh();
  }

  async function askToForget(doomed: RunListing[]): Promise<void> {
    const ids = doomed.map(({ id }) => id);
    const pinned = doomed.filter((run) => run.pinned).length;
    const what = ids.length === 1 ? `Run ${ids[0]} of ${labelOfRun(doomed[0])} goes` : 'They go';
    const text = `${what} for good, with sources and outputs.${pinned ? ` That includes ${plural(pinned, 'pinned run')}.` : ''}`;
    const title = `Delete ${ids.length === 1 ? 'this run' : plural(ids.length, 'run')}?`;
    if (!(await usePrompts().ask(title, text, 'Delete'))) return;
    await call('deleteRuns', { runs: ids, unlessAnnotated: false });
    noteDeleted(ids);
    await refresh();
  }

  function noteDeleted(ids: string[]): void {
    for (const tab of tabs.all) if (ids.includes(tab.lastRun?.run ?? '')) tab.lastRun = undefined;
    deleted.value = ids;
  }

  /** Takes in what the command line or another window has done to the store. */
  const follow = coalesce(async () => {
    const known = [
      ...[...runs.value, ...chosen.value].map(({ id }) => id),
      ...tabs.all.flatMap(({ lastRun }) => lastRun?.run ?? []),
    ];
    const missing = known.length > 0 ? await call('findMissingRuns', { runs: known }) : [];
    if (missing.length > 0) noteDeleted(missing);
    await refresh();
  });

  function readCase(run: string, position: number): Promise<{ header: RunHeader; result: Performed }> {
    return call('readCase', { run, position });
  }

  /** Opens a case as it was: its own source and setup, whatever has become of the files. */
  async function openCase(run: string, position: number, capture?: string): Promise<void> {
    const stored = await readCase(run, position);
    const { id, identity, isEdited, kernel, problems, dispatch } = stored.result;
    const hostMistakes = hostMistakesIn(problems);
    const refusal = refusalIn(stored.result);
    const tab = Tab.of(
      {
        kind: 'run',
        caseId: id,
        identity,
        isEdited,
        run,
        position,
        capture,
        isDispatch: dispatch && true,
        hostMistakes,
        refusal,
      },
      kernel,
    );
    tab.restore(stored, { run, position });
    tabs.preview(tab);
  }

  return {
    filter,
    runs,
    hasMore,
    status,
    selected,
    chosen,
    deleted,
    refresh,
    follow,
    showMore,
    noteChange,
    record,
    setCap,
    annotate,
    supersede,
    askToForget,
    readCase,
    openCase,
  };
});

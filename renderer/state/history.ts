import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { CaseResult, RunHeader, RunListing } from '@core/run/record';
import { call } from '../host/api';
import { coalesce } from './coalesce';
import { usePrompts } from './prompts';
import { useSession } from './session';
import { Tab } from './tab';
import { useTabs } from './tabs';

const PAGE = 100;

export const useHistory = defineStore('history', () => {
  const runs = shallowRef<RunListing[]>([]);
  const hasMore = shallowRef(false);
  let limit = PAGE;

  const refresh = coalesce(async () => {
    const found = await call('listRuns', { limit: limit + 1, offset: 0 });
    hasMore.value = found.length > limit;
    runs.value = found.slice(0, limit);
  });

  function showMore(): Promise<void> {
    limit += PAGE;
    return refresh();
  }

  async function record(header: RunHeader, cases: CaseResult[]): Promise<void> {
    await call('appendCases', { header, cases });
    void refresh();
  }

  async function forget(run: string): Promise<void> {
    await call('deleteRun', { run });
    for (const tab of useTabs().all) if (tab.lastRun?.run === run) tab.lastRun = undefined;
    await refresh();
  }

  async function askToForget({ id, title }: RunListing): Promise<void> {
    const text = `Run ${id} of ${title} goes for good, with its source and outputs.`;
    if (await usePrompts().ask('Delete this run?', text, 'Delete')) await forget(id);
  }

  async function readCase(run: string, position: number): Promise<{ header: RunHeader; result: CaseResult }> {
    const [{ id, createdAt, title, adapter }, result] = await Promise.all([
      call('readRun', { run }),
      call('readCase', { run, position }),
    ]);
    return { header: { id, createdAt, title, adapter }, result };
  }

  /** Opens a case as it was: its own source and setup, whatever has become of the files. */
  async function openCase(run: string, position: number): Promise<void> {
    const stored = await readCase(run, position);
    const tab = Tab.of({ kind: 'run', caseId: stored.result.id, run, position }, stored.result.kernel);
    tab.restore(stored, { run, position });
    useTabs().preview(tab);
  }

  async function exportReport({ id, title }: Pick<RunHeader, 'id' | 'title'>): Promise<void> {
    const html = await call('renderReport', { run: id });
    const name = title
      .replace(/\.w[ge]sl$/i, '')
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .slice(0, 60)
      .replace(/-?$/, '-');
    await useSession().exportFile(`${name}${id}.html`, new TextEncoder().encode(html));
  }

  return { runs, hasMore, refresh, showMore, record, forget, askToForget, readCase, openCase, exportReport };
});

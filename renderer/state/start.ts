// Brings the window to where the user left it, and listens to the host from then on.
import type { AppEvent } from '@main/api/contract';
import type { TabState } from '@main/api/workspace-state';
import { bridge, call } from '../host/api';
import { useCatalog } from './catalog';
import { perform } from './commands';
import { diagnoseAsYouType } from './diagnosing';
import { useHistory } from './history';
import { followDisk, openPath } from './open-files';
import { usePrompts } from './prompts';
import { launch, useSession } from './session';
import { Tab } from './tab';
import { useTabs } from './tabs';

const FIRST_CASE = 'convergence/nested-branches?scenario=2';

export async function start(): Promise<void> {
  const [session, tabs, catalog, { complain }] = [useSession(), useTabs(), useCatalog(), usePrompts()];
  const isFirstLaunch = !launch.preferences;
  bridge.listen((event) => void handle(event).catch(complain));

  const { tabOrder } = session.preferences;
  const states = launch.tabs.toSorted((a, b) => tabOrder.indexOf(a.id) - tabOrder.indexOf(b.id));
  await Promise.all(states.map((state) => restore(state).catch(complain)));
  if (!tabs.active) tabs.activate(tabs.all.at(-1));
  diagnoseAsYouType();
  for (const path of launch.requested) await openPath(path).catch(complain);

  await session.findAdapter();
  await catalog.recall();
  const first = catalog.byId.get(FIRST_CASE);
  if (isFirstLaunch && first && tabs.all.length === 0) await catalog.open(first);
}

async function restore(state: TabState): Promise<void> {
  const tab = new Tab(state);
  useTabs().add(tab);
  const kept = tab.lastRun ?? (tab.origin.kind === 'run' ? tab.origin : undefined);
  // The run may have been deleted since.
  const stored =
    kept &&
    (await useHistory()
      .readCase(kept.run, kept.position)
      .catch(() => undefined));
  if (stored) tab.restore(stored, { run: kept.run, position: kept.position, ...tab.lastRun });
  if (!tab.path) return;
  await call('openKernel', { path: tab.path });
  for (const name of Object.keys(tab.documents)) await followDisk(tab, name);
}

async function handle(event: AppEvent): Promise<void> {
  switch (event.kind) {
    case 'command':
      return usePrompts().prompt ? undefined : perform(event.command);
    case 'open-requested':
      return openPath(event.path);
    case 'file-changed': {
      const tab = useTabs().all.find(({ path }) => path === event.kernel);
      return tab && followDisk(tab, event.name);
    }
    case 'gpu-process-gone':
      return usePrompts().tell({
        text: `The GPU process has stopped (${event.reason}). The next run asks for a new device; if there is none, relaunch.`,
        isError: true,
        action: { label: 'Relaunch', perform: () => call('relaunch') },
      });
  }
}

import { defineStore } from 'pinia';
import { computed, type EffectScope, effectScope, onScopeDispose, shallowRef, watch } from 'vue';
import { call } from '../host/api';
import { coalesce } from './coalesce';
import { useSession } from './session';
import type { Tab } from './tab';

/** The open tabs. Each is written to the workspace as it changes, so unsaved text outlives the window. */
export const useTabs = defineStore('tabs', () => {
  const { preferences } = useSession();
  const all = shallowRef<Tab[]>([]);
  const active = computed(() => all.value.find(({ id }) => id === preferences.activeTab));
  const scopes = new Map<Tab, EffectScope>();

  watch(all, (tabs) => (preferences.tabOrder = tabs.map(({ id }) => id)));

  function activate(tab: Tab | undefined): void {
    preferences.activeTab = tab?.id;
  }

  function add(tab: Tab, position: number = all.value.length): void {
    const keep = coalesce(() =>
      scopes.has(tab) ? call('saveTab', tab.state) : call('forgetTab', { id: tab.id }),
    );
    // Not tied to the component that happened to open the tab.
    const scope = effectScope(true);
    scopes.set(tab, scope);
    scope.run(() => {
      watch(() => tab.state, keep, { immediate: true });
      onScopeDispose(() => void keep());
    });
    all.value = all.value.toSpliced(position, 0, tab);
  }

  function open(tab: Tab): void {
    add(tab);
    activate(tab);
  }

  /** Browsing the catalog or History reuses one tab, until the user edits it. */
  function preview(tab: Tab): void {
    const position = all.value.findIndex((other) => 'caseId' in other.origin && !other.isEdited);
    if (position >= 0) remove(all.value[position]);
    add(tab, position >= 0 ? position : undefined);
    activate(tab);
  }

  function remove(tab: Tab): void {
    const position = all.value.indexOf(tab);
    const wasActive = tab === active.value;
    scopes.get(tab)?.stop();
    scopes.delete(tab);
    all.value = all.value.filter((other) => other !== tab);
    if (wasActive) activate(all.value[position] ?? all.value.at(-1));
  }

  function step(direction: 1 | -1): void {
    const position = all.value.findIndex((tab) => tab === active.value);
    activate(all.value.at((position + direction) % all.value.length));
  }

  return { all, active, activate, add, open, preview, remove, step };
});

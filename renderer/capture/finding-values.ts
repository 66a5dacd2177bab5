// A finding names only an invocation. In a captured dispatch, this selects the value that it is about.
import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import type { Problem } from '@core/problem';
import type { FindingValues } from '@core/surface/window';
import { call } from '../host/api';
import type { Tab } from '../state/tab';
import { useTabs } from '../state/tabs';
import type { Selection } from '../views/output/selection';

export const useFindingValues = defineStore('finding-values', () => {
  const tabs = useTabs();
  /** `selection` is the one that stands for the finding. */
  const found = shallowRef<FindingValues & { result: unknown; selection: Selection }>();
  /** Go to Producer waits for a search that is under way. */
  const searches = shallowRef(0);

  // The editor forgets the place of a link as soon as it has gone there.
  watch(
    [() => tabs.active, () => tabs.active?.selection, () => tabs.active?.outcome],
    ([tab]) => tab && select(tab),
    { flush: 'sync', immediate: true },
  );

  async function select(tab: Tab): Promise<void> {
    const { origin, selection, outcome } = tab;
    const finding = selectedFindingOf(tab);
    if (!finding || origin.kind !== 'run') return;
    searches.value++;
    const values = await call('findValues', { run: origin.run, position: origin.position, finding })
      // The run may have been deleted since its tab was opened.
      .catch(() => undefined)
      .finally(() => searches.value--);
    const cell = values?.reached ?? values?.inputs.at(0);
    if (!values || !cell || tab.selection !== selection || tab.outcome !== outcome) return;
    tab.selection = { ...selection, buffer: cell.buffer, scalar: cell.scalar };
    found.value = { ...values, result: outcome?.result, selection: tab.selection };
  }

  /** These are the inputs of the finding, until the user selects a value of their own. */
  const inputs = computed(() => {
    const { selection, outcome } = tabs.active ?? {};
    if (!found.value || !selection || found.value.result !== outcome?.result) return [];
    const { inputs } = found.value;
    if (selection === found.value.selection) return inputs;
    return selection.scalar === undefined ? inputs.filter(({ buffer }) => buffer === selection.buffer) : [];
  });

  return { inputs, isSearching: computed(() => searches.value > 0) };
});

/** The debugger moves the selection by itself, so it is left alone. */
function selectedFindingOf({ outcome, selection, sought, debug }: Tab): Problem | undefined {
  const { buffer, invocation: who } = selection;
  if (!outcome?.result.dispatch || !who || buffer !== undefined || debug.logging) return undefined;
  const own = outcome.result.problems.filter(
    ({ invocation }) => invocation?.workgroup === who.workgroup && invocation.localIndex === who.localIndex,
  );
  return (
    own.find(({ place }) => place?.offset === sought?.offset && place?.length === sought?.length) ?? own.at(0)
  );
}

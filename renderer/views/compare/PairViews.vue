<script setup lang="ts">
// Shows one case in two runs side by side. Both sides share one selection.
import { computed, ref, shallowRef, useSlots, watch } from 'vue';
import { describeOtherPoints, describeSameValues } from '@core/history/comparison/sweeps';
import { thresholdFor } from '@core/history/comparison/times';
import { type BufferDifference, compareValues } from '@core/history/comparison/values';
import type { ShownCase } from '@core/history/payload';
import TabStrip from '../../widgets/TabStrip.vue';
import CaseViews from '../CaseViews.vue';
import LanesView from '../lanes/LanesView.vue';
import { dateAndAdapterOf } from '../moment';
import { type Selection, selectionIn } from '../output/selection';
import PairTimes from './PairTimes.vue';

type View = 'Results' | 'Lanes' | 'Source' | 'Times' | 'Machine';

const props = defineProps<{ before: ShownCase; after: ShownCase }>();

const slots = useSlots();
const wanted = ref<View>();
const selection = shallowRef<Selection>({});

const traces = computed(() => {
  const [old, current] = [props.before, props.after].map(({ result }) => result.traces?.at(0));
  return old && current && { old, current };
});

/** This cannot be a computed value, as slots are not reactive. */
function offered(): View[] {
  const isTimed = [props.before, props.after].every(({ result }) => result.timing ?? result.output?.clock);
  const fits: Record<View, unknown> = {
    Results: true,
    Lanes: traces.value,
    Source: slots.source,
    Times: isTimed,
    Machine: slots.machine,
  };
  return (Object.keys(fits) as View[]).filter((name) => fits[name]);
}
const view = (): View => offered().find((name) => name === wanted.value) ?? 'Results';

const differences = computed(() => compareValues(props.before.result, props.after.result));
const whyNotCompared = computed(() => describeOtherPoints(props.before.result, props.after.result));
const sides = computed(() =>
  Object.entries({ Before: [props.before, props.after], After: [props.after, props.before] }).map(
    ([name, [{ header, result }, other]]) => ({
      name,
      header,
      // Two traces have a view of their own.
      result: traces.value ? { ...result, traces: undefined } : result,
      other: other.result,
      previousProfile: name === 'After' ? other.result.profile : undefined,
    }),
  ),
);

function selectionAt({ buffer, firstScalar }: BufferDifference): Selection {
  return { buffer, scalar: firstScalar };
}

watch(
  () => props.after,
  ({ result }) => {
    const first = differences.value?.at(0);
    selection.value = first ? selectionAt(first) : selectionIn(result);
  },
  { immediate: true },
);
</script>

<template>
  <div class="column">
    <TabStrip
      label="Comparison"
      :tabs="offered()"
      :model-value="view()"
      @update:model-value="wanted = $event"
    />
    <slot v-if="view() === 'Source'" name="source" />
    <div v-else-if="view() === 'Machine'" class="fill scroll page"><slot name="machine" /></div>
    <LanesView
      v-else-if="view() === 'Lanes' && traces"
      class="fill"
      :trace="traces.old"
      :other="traces.current"
      :names="['Before', 'After']"
      starts-side-by-side
    />
    <PairTimes
      v-else-if="view() === 'Times'"
      class="fill"
      :before="before.result"
      :after="after.result"
      :threshold="thresholdFor(before.header, after.header)"
    />
    <template v-else>
      <div
        v-if="differences || whyNotCompared"
        class="differences scroll rigid ruled-below"
        role="status"
        aria-label="Differences"
      >
        <span v-if="!differences" class="muted">{{ whyNotCompared }}</span>
        <span v-else-if="differences.length === 0" class="muted">{{ describeSameValues(after.result) }}</span>
        <button v-for="entry in differences" :key="entry.buffer" @click="selection = selectionAt(entry)">
          {{ entry.text }}
        </button>
      </div>
      <div class="fill sides">
        <section
          v-for="{ name, header, result, other, previousProfile } in sides"
          :key="name"
          class="column"
          :aria-label="name"
        >
          <div class="caption row rigid ruled-below">
            <b>{{ name }}</b>
            <span
              class="muted truncate"
              :title="`${header.title}\n${dateAndAdapterOf(header)}\n${header.id}`"
            >
              {{ dateAndAdapterOf(header) }}
            </span>
            <span v-if="result.isEdited" class="badge muted rigid">edited copy</span>
          </div>
          <CaseViews
            v-model:selection="selection"
            :header="header"
            :result="result"
            :previous="whyNotCompared ? undefined : other.output"
            :beside="other"
            :other-run="name === 'Before' ? 'later run' : 'earlier run'"
            :previous-profile="previousProfile"
            class="fill"
          />
        </section>
      </div>
    </template>
  </div>
</template>

<style scoped>
.differences {
  display: grid;
  max-height: 66px;
  padding: 5px 10px;
}

.differences button:hover {
  text-decoration: underline;
}

.sides {
  display: grid;
  grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
}

section + section {
  border-left: 1px solid var(--border);
}

.caption {
  gap: 6px;
  padding: 4px 10px;
}
</style>

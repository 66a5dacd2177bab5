<script setup lang="ts">
// Everything that one case of a run has to show, in the window and in a report alike.
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue';
import { adapterFacts, outputFacts } from '@core/run/facts';
import type { BufferRecord, CaseResult, Output, RunHeader } from '@core/run/record';
import type { ElementMapping } from '@core/trace/invocations';
import TabStrip from '../widgets/TabStrip.vue';
import VerdictMark from '../widgets/VerdictMark.vue';
import FactTable from './FactTable.vue';
import OutcomesView from './litmus/OutcomesView.vue';
import OutputView from './output/OutputView.vue';
import type { Selection } from './output/selection';
import TimingView from './timing/TimingView.vue';

type View = 'Outcomes' | 'Timing' | 'Output' | 'Details';

const props = defineProps<{
  header: RunHeader;
  result: Omit<CaseResult, 'kernel'>;
  previous?: Output;
  onSave?: (buffer: BufferRecord) => void;
}>();
defineEmits<{ remap: [buffer: string, mapping: ElementMapping] }>();
const selection = defineModel<Selection>('selection', { required: true });

const outputView = useTemplateRef('outputView');
const wanted = ref<View>();
/** The one that says most about this kind of run comes first. */
const offered = computed((): View[] => {
  const { litmus, timing, sweep, output, verdict } = props.result;
  if (litmus) return ['Outcomes', 'Output', 'Details'];
  if ((timing ?? sweep) && verdict !== 'fail') return ['Timing', 'Output', 'Details'];
  return output?.clock ? ['Output', 'Timing', 'Details'] : ['Output', 'Details'];
});
const view = computed(() => offered.value.find((name) => name === wanted.value) ?? offered.value[0]);

watch(
  () => offered.value[0],
  () => (wanted.value = undefined),
);
// A new run moves the selection too, and that should not pull the user away from another view.
watch(
  [selection, () => props.result],
  ([, result], [, earlier]) => result === earlier && (wanted.value = 'Output'),
);

async function findMismatch(step: 1 | -1): Promise<void> {
  wanted.value = 'Output';
  await nextTick();
  outputView.value?.find(step, 'mismatch');
}

defineExpose({ findMismatch });
</script>

<template>
  <div class="column">
    <TabStrip
      label="Views"
      :tabs="offered.map((value) => ({ value, text: value }))"
      :model-value="view"
      @update:model-value="wanted = $event"
    >
      <slot />
    </TabStrip>
    <div class="summary" role="status" aria-label="Verdict">
      <VerdictMark :verdict="result.verdict" spelled />
      <span class="fill">{{ ' ' }}{{ result.summary }}</span>
    </div>

    <div v-if="view === 'Details'" class="fill scroll details">
      <FactTable
        :facts="[
          ['Run', `${header.id}, ${new Date(header.createdAt).toLocaleString()}`],
          ...(result.output ? outputFacts(result.output) : []),
          ...adapterFacts(header.adapter),
        ]"
      />
    </div>
    <OutcomesView v-else-if="view === 'Outcomes' && result.litmus" class="fill" :litmus="result.litmus" />
    <TimingView
      v-else-if="view === 'Timing'"
      class="fill"
      :result="result"
      :is-software="header.adapter.software"
    />
    <OutputView
      v-else-if="result.output?.buffers.length"
      ref="outputView"
      v-model:selection="selection"
      class="fill"
      :output="result.output"
      :previous="previous"
      :on-save="onSave"
      @remap="(buffer, mapping) => $emit('remap', buffer, mapping)"
    />
    <p v-else-if="result.output" class="empty">The kernel uses no buffer.</p>
    <p v-else-if="['error', 'skip'].includes(result.verdict)" class="empty">
      There is no output. The problems say why.
    </p>
    <p v-else class="empty">The values were not kept. Run it again to see them.</p>
  </div>
</template>

<style scoped>
.summary {
  display: flex;
  flex: none;
  gap: 8px;
  align-items: start;
  padding: 6px 10px;
  border-bottom: 1px solid var(--border);
  overflow-wrap: anywhere;
}

.details {
  padding: 0 12px;
}
</style>

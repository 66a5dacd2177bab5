<script setup lang="ts">
// Shows one case of a run as tabs of views, in the window and in a report alike.
import { History } from '@lucide/vue';
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue';
import { adapterFacts, dispatchFacts, outputFacts } from '@core/present/facts';
import type { Place } from '@core/problem';
import { listNeeds } from '@core/record/needs';
import type { BufferRecord, CaseResult, Output, RunHeader } from '@core/record/record';
import type { Bytes } from '@core/schema';
import { nameDispatch, type Profile, type Setup } from '@core/surface/window';
import type { Trace } from '@core/trace/format';
import type { ElementMapping } from '@core/trace/invocations';
import IconButton from '../widgets/IconButton.vue';
import TabStrip from '../widgets/TabStrip.vue';
import VerdictIcon from '../widgets/VerdictIcon.vue';
import MessageText from '../widgets/MessageText.vue';
import FactTable from './FactTable.vue';
import LanesView from './lanes/LanesView.vue';
import OutcomesView from './litmus/OutcomesView.vue';
import type { OtherRun } from './output/buffer-reading';
import OutputView from './output/OutputView.vue';
import { invocationOf, type Selection, selectionOfLane } from './output/selection';
import ProfileView from './profile/ProfileView.vue';
import TimingView from './timing/TimingView.vue';

type Line = Pick<Place, 'file' | 'line'>;
type View = 'Profile' | 'Outcomes' | 'Timing' | 'Output' | 'Lanes' | 'Details';

const props = defineProps<{
  header: RunHeader;
  result: Omit<CaseResult, 'kernel'>;
  setup?: Setup;
  previous?: Output;
  /** In a comparison, this says which run `previous` is of. */
  otherRun?: OtherRun;
  /** In a comparison, this is the result on the other side. */
  beside?: Omit<CaseResult, 'kernel'>;
  previousTrace?: Trace;
  /** The debugger follows this invocation, even while a value of another workgroup is selected. */
  lane?: number;
  previousProfile?: Profile;
  /** The editor's caret is on this line. */
  caret?: Line;
  /** Finds the statement that wrote the selected value. */
  onFindWriter?: () => void;
  onSave?: (buffer: BufferRecord) => void;
  onExport?: (name: string, bytes: Bytes) => void;
}>();
defineEmits<{ remap: [buffer: string, mapping: ElementMapping]; goTo: [place: Place] }>();
const selection = defineModel<Selection>('selection', { required: true });
const step = defineModel<number | undefined>('step');

const lanesView = useTemplateRef('lanesView');
const isAgainstPrevious = ref(false);
const outputView = useTemplateRef('outputView');
const wanted = ref<View>();
/** The view that says most about this kind of run comes first. */
const offered = computed((): View[] => {
  const { litmus, timing, sweep, output, verdict, traces, profile } = props.result;
  const isTimingFirst = (timing ?? sweep) && verdict !== 'fail';
  const views: (View | false | undefined)[] = [
    profile && 'Profile',
    traces && 'Lanes',
    litmus && 'Outcomes',
    isTimingFirst && 'Timing',
    !profile && 'Output',
    !litmus && output?.clock && 'Timing',
    'Details',
  ];
  return [...new Set(views)].filter((name) => typeof name === 'string');
});
const view = computed(() => offered.value.find((name) => name === wanted.value) ?? offered.value[0]);

watch(
  [() => offered.value[0], () => props.result.traces?.[0].request.writer],
  () => (wanted.value = undefined),
);
// A new run and the debugger move the selection too, and they should not pull the user away from another view.
watch([selection, () => props.result], ([, result], [, earlier]) => {
  if (result === earlier && (view.value !== 'Lanes' || !selection.value.invocation)) wanted.value = 'Output';
});

async function findMismatch(direction: 1 | -1): Promise<void> {
  if (lanesView.value) return lanesView.value.seek(direction);
  wanted.value = 'Output';
  await nextTick();
  outputView.value?.find(direction, 'mismatch');
}

defineExpose({ findMismatch });
</script>

<template>
  <div class="column">
    <TabStrip label="Views" :tabs="offered" :model-value="view" @update:model-value="wanted = $event">
      <slot />
    </TabStrip>
    <div class="summary rigid ruled-below" role="status" aria-label="Verdict">
      <VerdictIcon :verdict="result.verdict" spelled />
      <span class="fill">
        {{ ' ' }}<MessageText :text="result.summary" />
        <span v-if="result.needs" class="muted block"
          >It uses what some devices lack: {{ listNeeds(result.needs) }}.</span
        >
      </span>
    </div>

    <div v-if="view === 'Details'" class="fill scroll details">
      <FactTable
        :facts="[
          ['Run', `${header.id}, ${new Date(header.createdAt).toLocaleString()}`],
          ...(result.dispatch ? dispatchFacts(result.dispatch) : []),
          ...(result.output ? outputFacts(result.output) : []),
          ...adapterFacts(header.adapter),
        ]"
      />
    </div>
    <LanesView
      v-else-if="view === 'Lanes' && result.traces"
      ref="lanesView"
      v-model:row="step"
      class="fill"
      :trace="result.traces[0]"
      :dispatch="setup && nameDispatch(setup, result.traces[0].request)"
      :other="(isAgainstPrevious && previousTrace) || result.traces[1]"
      :names="isAgainstPrevious && previousTrace ? ['this run', 'the last run'] : undefined"
      :invocation="lane ?? invocationOf(selection, result.output)?.localIndex"
      @update:invocation="selection = selectionOfLane(result, $event, selection)"
    >
      <IconButton
        v-if="previousTrace"
        v-model:pressed="isAgainstPrevious"
        :icon="History"
        label="Compare with the last run"
      />
    </LanesView>
    <ProfileView
      v-else-if="view === 'Profile' && result.profile"
      class="fill"
      :profile="result.profile"
      :previous="previousProfile"
      :caret="caret"
      @go-to="$emit('goTo', $event)"
    />
    <OutcomesView v-else-if="view === 'Outcomes' && result.litmus" class="fill" :litmus="result.litmus" />
    <TimingView
      v-else-if="view === 'Timing'"
      class="fill"
      :result="result"
      :beside="beside"
      :is-software="header.adapter.software"
    />
    <OutputView
      v-else-if="result.output?.buffers.length"
      ref="outputView"
      v-model:selection="selection"
      class="fill"
      :output="result.output"
      :previous="previous"
      :other-run="otherRun"
      :on-save="onSave"
      :on-export="onExport"
      :on-find-writer="onFindWriter"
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
  gap: 8px;
  align-items: start;
  padding: 6px 10px;
  overflow-wrap: anywhere;
}

.details {
  padding: 0 12px;
}
</style>

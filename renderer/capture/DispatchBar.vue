<script setup lang="ts">
// This bar, above a captured kernel, shows its place in the capture and links to other dispatches.
import { ArrowUpLeft, ChevronLeft, ChevronRight, List, RotateCcw, X } from '@lucide/vue';
import { storeToRefs } from 'pinia';
import { computed } from 'vue';
import { labelOfRun } from '@core/history/history';
import { describeDispatchSize } from '@core/present/dispatches';
import { dispatchesOf } from '@core/present/timeline';
import { describeHostLine } from '@core/problem';
import { useOverview } from '../state/overview';
import type { Tab } from '../state/tab';
import IconButton from '../widgets/IconButton.vue';
import MessageText from '../widgets/MessageText.vue';
import { useCaptures } from './captures';
import { useFindingValues } from './finding-values';
import { checkWhole, openDispatch, openProducer } from './open-dispatch';
import { useRecording } from './recording';
import { useReplays } from './replay/replays';
import { selectedValueOf } from './selected-value';
import { saveAsTest } from './save-as-test';

const props = defineProps<{ tab: Tab }>();

const captures = useCaptures();
const finding = useFindingValues();
const replays = useReplays();
const overview = useOverview();
const { run, log, dispatch: entry } = storeToRefs(useRecording());
/** A capture of store version 1 has no events, and only its kept dispatches can be opened. */
const numbers = computed(() => {
  const ran = log.value.events.flatMap((event) =>
    event.kind === 'dispatch' && !event.isRefused ? event.number : [],
  );
  return ran.length > 0 ? ran : dispatchesOf(run.value?.cases ?? []).map(({ dispatch }) => dispatch.number);
});
const previous = computed(() =>
  numbers.value.findLast((number) => number < (entry.value?.dispatch.number ?? 0)),
);
const next = computed(() => numbers.value.find((number) => number > (entry.value?.dispatch.number ?? 0)));
const answer = computed(() => {
  const { answer } = captures;
  return answer?.run === run.value?.id && answer?.number === entry.value?.dispatch.number
    ? answer
    : undefined;
});
const isPartlyChecked = computed(() => {
  const { dispatch, verdict, coverage } = props.tab.outcome?.result ?? {};
  return dispatch && (coverage ? !coverage.complete : verdict === 'unchecked');
});
const value = computed(() => {
  const output = props.tab.outcome?.result.output;
  if (!output || finding.isSearching) return undefined;
  return finding.inputs.at(0) ?? selectedValueOf(output, props.tab.selection);
});
</script>

<template>
  <div v-if="run && entry" class="toolbar one-line" role="toolbar" aria-label="Dispatch">
    <button
      class="button"
      title="Show the whole capture. This dispatch stays open."
      @click="overview.showRun(run.id)"
    >
      <List /> Capture
    </button>
    <IconButton
      :icon="ChevronLeft"
      label="Previous dispatch"
      :disabled="!previous"
      @click="openDispatch(run, previous!)"
    />
    <IconButton
      :icon="ChevronRight"
      label="Next dispatch"
      :disabled="!next"
      @click="openDispatch(run, next!)"
    />
    <span class="fill truncate">
      <b>{{ entry.id }}</b>{{ ' ' }}
      <span v-if="entry.dispatch.host" class="mono"
        >{{ describeHostLine(entry.dispatch.host) }}{{ ' ' }}</span
      >
      <span class="muted">{{ describeDispatchSize(entry.dispatch) }} · {{ labelOfRun(run) }}</span>
    </span>
    <button
      v-if="isPartlyChecked"
      class="button"
      title="Check every workgroup, however long it takes"
      @click="checkWhole(entry, tab)"
    >
      Check Whole
    </button>
    <button
      class="button"
      :title="value ? `Find what wrote ${value.path}, as this dispatch found it` : 'Select a value first'"
      :disabled="!value"
      @click="openProducer(run, entry.dispatch.number, value!)"
    >
      <ArrowUpLeft /> Go to Producer
    </button>
    <button
      class="button"
      title="Write the kernel, its setup and its inputs to a folder"
      @click="saveAsTest(tab)"
    >
      Save as Test…
    </button>
    <button
      class="button"
      :class="{ primary: replays.edits.length > 0 }"
      :title="replays.obstacle ?? 'Run the whole capture again, with the shaders that you have edited'"
      :disabled="Boolean(replays.obstacle)"
      @click="replays.replay"
    >
      <RotateCcw /> Replay
    </button>
  </div>
  <div v-if="run && answer" class="toolbar one-line answer">
    <span class="fill" role="status" aria-label="Producer"><MessageText :text="answer.message" /></span>
    <button v-if="answer.input" class="button" @click="openProducer(run, answer.number, answer.input)">
      <ArrowUpLeft /> Go to Its Producer
    </button>
    <button v-if="answer.searchFurther" class="button" @click="answer.searchFurther">Search Further</button>
    <IconButton :icon="X" label="Dismiss" @click="captures.answer = undefined" />
  </div>
  <div
    v-if="run && entry && finding.inputs.length > 0"
    class="toolbar one-line answer"
    role="group"
    aria-label="Inputs of the finding"
  >
    <span class="muted">The finding's operands came from</span>
    <button
      v-for="input in finding.inputs"
      :key="input.path"
      class="button mono"
      :title="`Find what wrote ${input.path}`"
      @click="openProducer(run, entry.dispatch.number, input)"
    >
      <ArrowUpLeft /> {{ input.path }} = {{ input.text }}
    </button>
  </div>
</template>

<style scoped>
.toolbar {
  background: var(--panel);
}

.answer {
  height: auto;
  overflow-wrap: anywhere;
}
</style>

<script setup lang="ts">
// Offers the actions on the runs that are selected in History.
import {
  ChartLine,
  FileDown,
  GitCompareArrows,
  Grid3x3,
  PackageOpen,
  Pin,
  RotateCw,
  Trash2,
} from '@lucide/vue';
import { computedAsync } from '@vueuse/core';
import { computed } from 'vue';
import { labelOfRun, type RunListing } from '@core/history/history';
import { describeShortfall } from '@core/surface/window';
import { totalOf } from '@core/verdict';
import { plural } from '@core/wording';
import { call } from '../host/api';
import { useAnnotation } from '../state/annotation';
import { baselineOf } from '../state/baseline';
import { useHistory } from '../state/history';
import { useOverview } from '../state/overview';
import { describeTarget, otherTargetOf, ownTargetOf, runAgain } from '../state/run-again';
import { exportRuns, saveReport } from '../state/run-files';
import { useRunner } from '../state/runner';
import { formatMoment } from '../views/moment';
import IconButton from '../widgets/IconButton.vue';

/** The newest run comes first. */
const props = defineProps<{ runs: RunListing[] }>();

const history = useHistory();
const overview = useOverview();
const runner = useRunner();
const only = computed(() => (props.runs.length === 1 ? props.runs[0] : undefined));
const unlisted = computed(() =>
  props.runs
    .filter(({ id }) => !history.runs.some((run) => run.id === id))
    .map(labelOfRun)
    .join(', '),
);
const arePinned = computed(() => props.runs.every(({ pinned }) => pinned));
const baseline = computedAsync(() => baselineOf(props.runs));
const stored = computedAsync(() => only.value && call('readRun', { run: only.value.id }));
/** The run is read after it is selected, so for a moment this would be the one before. */
const run = computed(() => (stored.value?.id === only.value?.id ? stored.value : undefined));
const ownTarget = computed(() => run.value && describeTarget(ownTargetOf(run.value)));
const otherTarget = computed(() => run.value && otherTargetOf(run.value));
const name = useAnnotation(() => only.value, 'name');
const note = useAnnotation(() => only.value, 'note');

async function togglePin(): Promise<void> {
  const pinned = !arePinned.value;
  await Promise.all(props.runs.map(({ id }) => history.annotate(id, { pinned })));
}

async function showTrend(run: string): Promise<void> {
  const { cases } = await call('readRun', { run });
  await overview.showTrend(cases[0]);
}
</script>

<template>
  <section class="rigid ruled-above" aria-label="Selected runs">
    <template v-if="only">
      <input
        v-model="name.text"
        class="field"
        maxlength="200"
        placeholder="Name"
        aria-label="Name of the run"
        @blur="name.finish"
      />
      <textarea
        v-model="note.text"
        class="field"
        maxlength="20000"
        placeholder="Note"
        aria-label="Note on the run"
        @blur="note.finish"
      />
      <small v-if="only.droppedAt" class="muted"
        >The size cap took its outputs and traces on {{ formatMoment(only.droppedAt) }}.</small
      >
      <small class="muted">{{
        describeShortfall(only.planned, totalOf(only.counts)) ?? 'Ctrl or Shift selects more runs.'
      }}</small>
    </template>
    <span v-else class="muted">{{ plural(runs.length, 'run') }} selected</span>
    <small v-if="unlisted" class="muted truncate" :title="unlisted"
      >Selected, and not listed: {{ unlisted }}</small
    >
    <div>
      <button
        v-if="only"
        class="button"
        :title="ownTarget && `From its stored sources, on ${ownTarget}`"
        :disabled="Boolean(runner.activity)"
        @click="runAgain(only.id)"
      >
        <RotateCw /> Run again
      </button>
      <button
        v-else
        class="button"
        title="Cases by adapter"
        @click="overview.showMatrix(runs.map(({ id }) => id))"
      >
        <Grid3x3 /> Matrix
      </button>
      <button
        class="button"
        :title="only ? 'With its run before this one' : 'Two runs, side by side'"
        :disabled="!baseline"
        @click="baseline && overview.showComparison(baseline, runs[0].id)"
      >
        <GitCompareArrows /> Compare
      </button>
    </div>
    <small v-if="only && otherTarget" class="muted" role="note">
      Run again uses {{ ownTarget }}.
      <button
        class="link"
        title="As the status bar says"
        :disabled="Boolean(runner.activity)"
        @click="runAgain(only.id, otherTarget)"
      >
        Run it on {{ describeTarget(otherTarget) }}
      </button>
    </small>
    <div>
      <IconButton
        :icon="Pin"
        label="Pin, to keep outputs and traces"
        :aria-pressed="arePinned"
        @click="togglePin"
      />
      <IconButton
        v-if="only && totalOf(only.counts) === 1"
        :icon="ChartLine"
        label="This case across runs"
        @click="showTrend(only.id)"
      />
      <IconButton :icon="FileDown" label="Save as a report" @click="saveReport(runs.toReversed())" />
      <IconButton
        :icon="PackageOpen"
        label="Export for another machine"
        @click="exportRuns(runs.toReversed())"
      />
      <span class="fill" />
      <IconButton :icon="Trash2" label="Delete" @click="history.askToForget(runs)" />
    </div>
  </section>
</template>

<style scoped>
section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 5px;
  padding: 8px 8px 5px;
}

div {
  display: flex;
  flex-wrap: wrap;
  gap: 5px;
}

.link {
  color: var(--accent);
  text-align: start;
}

textarea.field {
  height: 46px;
  padding-top: 3px;
  color: inherit;
  font: inherit;
  resize: vertical;
}
</style>

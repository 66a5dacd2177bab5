<script setup lang="ts">
// Shows where a capture's GPU time goes, by kernel and by frame, beside what it uploads and reads back.
import { RefreshCw, TriangleAlert } from '@lucide/vue';
import { storeToRefs } from 'pinia';
import { computed } from 'vue';
import {
  costByFrame,
  costByKernel,
  describeClock,
  describeFrames,
  describeTime,
  describeTotals,
  type KernelCost,
  slowWork,
} from '@core/present/cost';
import { WITHOUT_EVENTS } from '@core/present/dispatches';
import { formatCount, formatDuration, formatPercent } from '@core/wording';
import { useRunner } from '../../state/runner';
import { useSession } from '../../state/session';
import { palette } from '../../styles/theme';
import ChartCanvas from '../../views/charts/ChartCanvas.vue';
import { openDispatch } from '../open-dispatch';
import { useRecording } from '../recording';
import MessageText from '../../widgets/MessageText.vue';
import { useCosts } from './costs';
import { framesChart } from './frames-chart';

const MOST_KERNELS = 200;

const costs = useCosts();
const recording = useRecording();
const { run, log, cost } = storeToRefs(recording);
const kernels = computed(() => (cost.value ? costByKernel(log.value, cost.value) : []));
const frames = computed(() => (cost.value ? costByFrame(log.value, cost.value) : []));
const chart = computed(() =>
  framesChart(frames.value, palette.value, ({ end }) => recording.select(end - 1)),
);
const warnings = computed(() => (cost.value ? slowWork(log.value, cost.value) : []));
const whyNone = computed(() => {
  if (run.value?.capture?.events === undefined) return WITHOUT_EVENTS;
  if (costs.isMeasuring) return 'Replaying the capture, to time its dispatches…';
  return (
    costs.failure ?? useSession().whyNoAdapter ?? 'The dispatches are timed once nothing else is running.'
  );
});

async function profile({ slowest }: KernelCost): Promise<void> {
  await useRunner().run(await openDispatch(run.value!, slowest), { task: 'profile' });
}
</script>

<template>
  <div v-if="cost" class="fill scroll page" role="region" aria-label="Cost" tabindex="0">
    <p>
      <b>{{ describeTotals(log, cost) }}</b> {{ describeFrames(frames) }}
    </p>
    <p v-for="note in cost.notes" :key="note" role="note"><TriangleAlert class="caution" /> {{ note }}</p>
    <p v-for="{ message, repair, event } in warnings" :key="message" role="alert">
      <TriangleAlert class="caution" />
      <button class="link" @click="recording.select(event)"><MessageText :text="message" /></button>
      {{ ' ' }}<MessageText :text="repair" />
    </p>
    <table class="figures" aria-label="Time by kernel">
      <thead>
        <tr>
          <th>Kernel</th>
          <th v-for="name in ['Dispatches', 'Mean', 'GPU time']" :key="name" class="number">{{ name }}</th>
          <th class="share">Share</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="kernel in kernels.slice(0, MOST_KERNELS)" :key="kernel.name">
          <td class="name">
            <button
              class="link truncate"
              :title="`Profile #${kernel.slowest} ${kernel.name}, the slowest, line by line`"
              @click="profile(kernel)"
            >
              {{ kernel.name }}
            </button>
          </td>
          <td class="number">{{ formatCount(kernel.dispatches) }}</td>
          <td class="number">{{ formatDuration(kernel.nanoseconds / kernel.dispatches) }}</td>
          <td class="number">{{ describeTime(kernel) }}</td>
          <td class="share" :style="{ '--share': `${100 * kernel.share}%` }">
            {{ formatPercent(kernel.share) }}
          </td>
        </tr>
      </tbody>
    </table>
    <p class="muted">
      Click a kernel for its profile by line.
      <template v-if="kernels.length > MOST_KERNELS"
        >These are the costliest of {{ kernels.length }}.</template
      >
    </p>
    <ChartCanvas v-if="frames.length > 1" :config="chart" :height="150" label="GPU time by frame" />
    <p class="muted">{{ describeClock(cost) }}</p>
    <button class="button" @click="costs.measureAgain"><RefreshCw /> Measure Again</button>
  </div>
  <div v-else class="empty">
    <p role="status">{{ whyNone }}</p>
    <button v-if="costs.failure" class="button" @click="costs.measureAgain"><RefreshCw /> Try Again</button>
  </div>
</template>

<style scoped>
p {
  margin: 8px 0;
}

.link {
  color: var(--accent);
}

.link:hover {
  text-decoration: underline;
}

.name {
  width: 100%;
  max-width: 0;
}

.name > .link {
  display: block;
  max-width: 100%;
}

.share {
  min-width: 80px;
}

td.share {
  background: linear-gradient(
    to right,
    color-mix(in srgb, var(--accent) 24%, transparent) var(--share),
    transparent 0
  );
}
</style>

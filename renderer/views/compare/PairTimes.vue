<script setup lang="ts">
import { computed } from 'vue';
import { comparePoints, describePoint } from '@core/history/comparison/sweeps';
import { compareTimes, describeTimeChange, type TimeChange } from '@core/history/comparison/times';
import { measureOf, pointsOf } from '@core/history/history';
import type { CaseResult } from '@core/record/record';
import TimeTable from '../timing/TimeTable.vue';
import type { TimedRow } from '../timing/timing-charts';

type Timed = Pick<CaseResult, 'timing' | 'output' | 'sweep'>;

const props = defineProps<{ before: Timed; after: Timed; threshold: number }>();

const REASONS: Record<TimeChange['finding'], string> = {
  slower: 'The middle halves of the samples lie well apart.',
  faster: 'The middle halves of the samples lie well apart.',
  noise: 'The middle halves of the samples lie too close to call it a change.',
  unknown: 'That takes a benchmark on both sides, by the same clock.',
};

const points = computed(() => comparePoints(pointsOf(props.before), pointsOf(props.after), props.threshold));
const pointRows = computed(() =>
  points.value.flatMap(({ label, before, after }) =>
    Object.entries({ before, after }).flatMap(([side, point]): TimedRow[] => {
      const { nanoseconds, spread } = point?.measure ?? {};
      return point ? [{ label: `${label}, ${side}`, median: nanoseconds, spread, note: point.verdict }] : [];
    }),
  ),
);
const measures = computed(() => [measureOf(props.before), measureOf(props.after)]);
const change = computed(() => {
  const [old, current] = measures.value;
  return old && current && compareTimes(old, current, props.threshold);
});
const totals = computed(() =>
  ['before', 'after'].map((label, side): TimedRow => {
    const { nanoseconds, spread } = measures.value[side] ?? {};
    return { label, median: nanoseconds, spread, note: 'not timed' };
  }),
);
const passes = computed(() => {
  const [old = [], current = []] = [props.before.timing?.passes, props.after.timing?.passes];
  return current.flatMap((pass, index) =>
    Object.entries({ before: old.at(index), after: pass }).flatMap(([side, series]): TimedRow[] =>
      series
        ? [
            {
              label: `${series.label}, ${side}`,
              median: series.statistics?.median,
              spread: series.statistics,
            },
          ]
        : [],
    ),
  );
});
</script>

<template>
  <div v-if="points.length > 0" class="scroll page">
    <p role="status" aria-label="Change in time">
      <span
        v-for="point in points"
        :key="point.label"
        class="block"
        :class="{ danger: point.time?.finding === 'slower' }"
        >{{ describePoint(point) }}</span
      >
    </p>
    <TimeTable heading="Value" :rows="pointRows" />
  </div>
  <div v-else class="scroll page">
    <p v-if="change" role="status" aria-label="Change in time">
      <b>{{ describeTimeChange(change) }}.</b> <span class="muted">{{ REASONS[change.finding] }}</span>
    </p>
    <TimeTable heading="Run" :rows="totals" />
    <TimeTable v-if="passes.length > 2" heading="Pass" :rows="passes" />
  </div>
</template>

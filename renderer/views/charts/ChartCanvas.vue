<script setup lang="ts">
import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  Tooltip,
} from 'chart.js';
import { onUnmounted, useTemplateRef, watchPostEffect } from 'vue';
import { palette } from '../../styles/theme';
import { contextOf } from '../canvas-context';

/** `label` says in words what the chart shows. */
const props = defineProps<{
  config: ChartConfiguration<'bar'> | ChartConfiguration<'line'>;
  label: string;
  height: number;
}>();

Chart.register(
  BarController,
  BarElement,
  LineController,
  LineElement,
  PointElement,
  CategoryScale,
  LinearScale,
  LogarithmicScale,
  Legend,
  Tooltip,
);

const canvas = useTemplateRef('canvas');
let chart: Chart | undefined;

watchPostEffect(() => {
  const { muted, border, sans } = palette.value;
  Object.assign(Chart.defaults, {
    color: muted,
    borderColor: border,
    animation: false,
    maintainAspectRatio: false,
  });
  Object.assign(Chart.defaults.font, { family: sans, size: 11 });
  const config = props.config as ChartConfiguration;
  const context = contextOf(canvas.value);
  if (chart) Object.assign(chart, { data: config.data, options: config.options }).update();
  else if (context) chart = new Chart(context, config);
});

function discard(): void {
  chart?.destroy();
  chart = undefined;
}

onUnmounted(discard);
</script>

<template>
  <div class="chart" :style="{ height: `${height}px` }">
    <canvas ref="canvas" role="img" :aria-label="label" @contextlost="discard" />
  </div>
</template>

<style scoped>
.chart {
  position: relative;
  margin: 8px 0;
}
</style>

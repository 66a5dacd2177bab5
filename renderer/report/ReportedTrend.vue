<script setup lang="ts">
import type { TrendPoint } from '@core/history/history';
import { palette } from '../styles/theme';
import ChartCanvas from '../views/charts/ChartCanvas.vue';
import { trendChart } from '../views/compare/trend-chart';

defineProps<{ points: TrendPoint[] }>();
</script>

<template>
  <div class="page">
    <ChartCanvas
      :config="trendChart(points, palette)"
      :height="320"
      label="The verdict and the time of each run"
    />
  </div>
</template>

<script setup lang="ts">
// Charts one case's times and verdicts across its runs.
import { GitCompareArrows } from '@lucide/vue';
import { computed } from 'vue';
import { describeMeasure } from '@core/history/comparison/times';
import type { TrendPoint } from '@core/history/history';
import { trendRowsOf } from '@core/history/trend';
import { isBad } from '@core/verdict';
import { palette } from '../../styles/theme';
import RowList from '../../widgets/RowList.vue';
import VerdictIcon from '../../widgets/VerdictIcon.vue';
import ChartCanvas from '../charts/ChartCanvas.vue';
import { formatMoment } from '../moment';
import MessageText from '../../widgets/MessageText.vue';
import { trendChart } from './trend-chart';

const props = defineProps<{ points: TrendPoint[] }>();
defineEmits<{ open: [point: TrendPoint]; compare: [before: TrendPoint, after: TrendPoint] }>();

const MARK_MEANINGS = {
  rerun: 'From stored sources, and not from the files',
  'edited copy': 'An edited copy, whose verdict says nothing of the original',
  edited: 'Its sources, setup or data differ from those of the run before',
};

const rows = computed(() =>
  trendRowsOf(props.points)
    .map((row) => ({ ...row, key: `${row.run} ${row.position}` }))
    .reverse(),
);
</script>

<template>
  <div class="column">
    <div class="page rigid ruled-below">
      <ChartCanvas
        :config="trendChart(points, palette)"
        :height="320"
        label="The verdict and the time of each run"
      />
    </div>
    <RowList
      v-slot="{ row }"
      class="fill"
      label="Runs of this case"
      :rows="rows"
      @choose="$emit('open', $event)"
    >
      <VerdictIcon
        :verdict="row.verdict"
        :caveat="row.isStandIn && !isBad(row.verdict) ? 'on the reference only' : undefined"
      />
      <span class="when rigid">{{ formatMoment(row.createdAt) }}</span>
      <span class="truncate wide" :title="row.adapter">{{ row.adapter }}</span>
      <span class="truncate wide" :title="row.work">{{ row.work }}</span>
      <span class="truncate wide">
        {{ row.measure && describeMeasure(row.measure) }}
        <span v-if="row.measure && !row.measure.spread" class="muted">(one cold run)</span>
      </span>
      <span class="muted truncate fill" :title="row.summary"><MessageText :text="row.summary" /></span>
      <span v-if="row.mark" class="badge muted rigid" :title="MARK_MEANINGS[row.mark]">{{ row.mark }}</span>
      <button
        class="button quiet"
        title="Compare with this adapter's run before it, of the same kind"
        :disabled="!row.earlier"
        @click.stop="row.earlier && $emit('compare', row.earlier, row)"
      >
        <GitCompareArrows /> Compare
      </button>
    </RowList>
  </div>
</template>

<style scoped>
.when {
  width: 13ch;
}

.wide {
  flex: none;
  width: 18%;
}
</style>

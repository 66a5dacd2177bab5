<script setup lang="ts">
import { computed } from 'vue';
import { CHANGE_LABELS } from '@core/history/comparison/changes';
import { type CaseChange, describeTimes } from '@core/history/comparison/runs';
import CaseId from '../../widgets/CaseId.vue';
import RowList from '../../widgets/RowList.vue';
import VerdictIcon from '../../widgets/VerdictIcon.vue';
import { withNeighbours } from '../../widgets/neighbours';

const props = defineProps<{ cases: CaseChange[] }>();
const selected = defineModel<string[]>('selected', { required: true });

const rows = computed(() => withNeighbours(props.cases.map((entry) => ({ ...entry, key: entry.id }))));

function detailOf(entry: CaseChange): string | undefined {
  const isJudged = entry.time && entry.time.finding !== 'unknown';
  return isJudged ? describeTimes(entry) : (entry.after ?? entry.before)?.summary;
}
</script>

<template>
  <RowList v-slot="{ row }" v-model:selected="selected" label="Cases, regressions first" :rows="rows">
    <span class="change" :class="{ regression: row.isRegression, muted: row.change === 'same' }">
      {{ CHANGE_LABELS[row.change] }}
    </span>
    <VerdictIcon :verdict="row.before?.verdict" />→<VerdictIcon :verdict="row.after?.verdict" />
    <CaseId :id="row.id" class="id rigid" :neighbour="row.neighbour" />
    <span class="muted truncate fill" :title="detailOf(row)">{{ detailOf(row) }}</span>
  </RowList>
</template>

<style scoped>
.change {
  flex: none;
  width: 9em;
}

.regression {
  color: var(--fail);
  font-weight: 600;
}

.id {
  max-width: 52%;
  margin: 0 10px 0 6px;
}
</style>

<script setup lang="ts">
import { ref } from 'vue';
import type { Rates } from '@core/run/rates';
import type { Run } from '@core/run/record';
import OverviewViews from '../views/overview/OverviewViews.vue';

const props = defineProps<{ run: Run; rates: Rates }>();
const note = ref('');

function open(position: number): void {
  const section = document.getElementById(`${props.run.id}-${position}`) as HTMLDetailsElement | null;
  const { id, verdict, summary } = props.run.cases[position];
  note.value = section ? '' : `${id}: ${verdict}. ${summary} The report has no more of this case.`;
  if (section) Object.assign(section, { open: true }).scrollIntoView();
}
</script>

<template>
  <div class="column">
    <OverviewViews class="fill" :cases="run.cases" :rates="rates" @open="open" />
    <div v-if="note" class="toolbar muted" role="status">{{ note }}</div>
  </div>
</template>

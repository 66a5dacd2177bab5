<script setup lang="ts">
// Stays on show for as long as the trace could be taken for the explanation of a value that it does not explain.
import { TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { narrowToWrite } from '../state/debugging';
import type { Tab } from '../state/tab';

const props = defineProps<{ tab: Tab }>();

const caveat = computed(() =>
  props.tab.isStale ? undefined : props.tab.debug.caveatOf(props.tab.outcome?.result.traces?.[0]),
);
const helpfulLine = computed(() => {
  const { write, logging } = props.tab.debug;
  const line = write?.place?.line;
  const isAlone = logging?.lines?.first === line && logging?.lines?.last === line;
  return caveat.value?.cause === 'narrowed' || (caveat.value?.cause === 'cut-off' && !isAlone)
    ? line
    : undefined;
});
</script>

<template>
  <div v-if="caveat" class="toolbar one-line panel small caution" role="status" aria-label="Trace">
    <TriangleAlert class="rigid" />
    <span class="fill" :title="caveat.message">{{ caveat.message }}</span>
    <button v-if="helpfulLine" class="button" @click="narrowToWrite(tab)">
      Trace Line {{ helpfulLine }}
    </button>
  </div>
</template>

<style scoped>
@media (height < 700px) {
  span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
}
</style>

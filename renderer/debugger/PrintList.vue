<script setup lang="ts">
import { computed, ref } from 'vue';
import type { Place } from '@core/problem';
import { describePrinted } from '@core/debug/prints';
import type { PrintLog } from '@core/trace/format';
import { plural } from '@core/wording';
import type { Selection } from '../views/output/selection';
import RowList from '../widgets/RowList.vue';

const props = defineProps<{ prints: PrintLog }>();
const emit = defineEmits<{ goTo: [place: Place]; select: [selection: Selection] }>();

const selected = ref<string[]>([]);
const rows = computed(() => props.prints.rows.map((row, index) => ({ ...row, key: String(index) })));
const dropped = computed(() => props.prints.probes.reduce((total, probe) => total + probe.dropped, 0));

function follow({ probe, pass, workgroup, localIndex }: PrintLog['rows'][number]): void {
  emit('select', { pass, invocation: { workgroup, localIndex } });
  emit('goTo', props.prints.probes[probe].place);
}
</script>

<template>
  <div class="column">
    <RowList
      v-slot="{ row }"
      v-model:selected="selected"
      class="fill mono"
      label="Log"
      :rows="rows"
      :row-height="20"
      @choose="follow"
    >
      <span class="muted origin" title="Line, then workgroup:invocation"
        >line {{ prints.probes[row.probe].place.line }} [{{ row.workgroup }}:{{ row.localIndex }}]</span
      >
      <b v-if="prints.probes[row.probe].kind === 'assert'" class="failed">assert failed</b>
      <span class="truncate">{{ describePrinted(prints, row) }}</span>
    </RowList>
    <div v-if="dropped > 0" class="toolbar muted">{{ plural(dropped, 'more row') }} did not fit the log.</div>
  </div>
</template>

<style scoped>
.origin {
  flex: none;
  min-width: 16ch;
}

.failed {
  flex: none;
  color: var(--fail);
}
</style>

<script setup lang="ts">
import { useResizeObserver } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { describeWrite, describeWriters, isExplained, isMarked, nameWriter } from '@core/present/writers';
import { nameLine } from '@core/problem';
import type { CaseResult } from '@core/record/record';
import type { ListedWrite, Writers } from '@core/trace/format';
import RowList from '../widgets/RowList.vue';

const props = defineProps<{ writers: Writers; file: string; result: CaseResult }>();
defineEmits<{ follow: [write: ListedWrite] }>();

const selected = ref<string[]>([]);
const rows = computed(() => props.writers.writes.map((write, index) => ({ write, key: String(index) })));

watch(
  () => props.writers,
  ({ traced }) => (selected.value = [String(traced)]),
  { immediate: true },
);

// The sentence above wraps, so the list learns its height only after it has first scrolled.
const list = useTemplateRef('list');
useResizeObserver(useTemplateRef('frame'), () => list.value?.showCursor());
</script>

<template>
  <div class="column scroll">
    <div
      class="toolbar"
      :class="[
        isExplained(writers) && !writers.differsElsewhere ? 'muted' : 'caution',
        { explained: isExplained(writers) },
      ]"
      role="status"
    >
      <span class="fill" :title="describeWriters(writers)">{{ describeWriters(writers) }}</span>
    </div>
    <div ref="frame" class="fill">
      <RowList
        ref="list"
        v-slot="{ row: { write } }"
        :key="writers.element"
        v-model:selected="selected"
        class="list"
        label="Writers"
        :rows="rows"
        :row-height="20"
        @choose="$emit('follow', $event.write)"
      >
        <b
          v-if="isMarked(writers, write)"
          class="sign rigid"
          :title="`It ${writers.isAmbiguous ? 'may have ' : ''}left ${writers.value}`"
          >▶</b
        >
        <span v-else class="sign rigid" />
        <span class="mono truncate" :title="describeWrite(write)">{{ describeWrite(write) }}</span>
        <span class="muted truncate fill" :title="nameWriter(write, result)">
          <template v-if="write.place">{{ nameLine(write.place, file) }}, </template
          >{{ nameWriter(write, result) }}
        </span>
      </RowList>
    </div>
  </div>
</template>

<style scoped>
.list {
  height: 100%;
  min-height: 40px;
}

@media (height < 700px) {
  .explained span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
}

.sign {
  width: 12px;
  font-size: 10px;
}
</style>

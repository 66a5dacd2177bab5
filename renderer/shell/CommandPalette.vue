<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { type CommandId, COMMANDS } from '@main/api/commands';
import { keysOf } from '../state/commands';
import RowList from '../widgets/RowList.vue';

defineEmits<{ answer: [command: string | undefined] }>();

const search = ref('');
const selected = ref<string[]>([]);
const rows = computed(() =>
  (Object.keys(COMMANDS) as CommandId[])
    .filter(
      (key) =>
        key !== 'palette' && COMMANDS[key].label.toLowerCase().includes(search.value.trim().toLowerCase()),
    )
    .map((key) => ({ key })),
);

watch(rows, () => (selected.value = rows.value.slice(0, 1).map(({ key }) => key)), { immediate: true });

function move(step: 1 | -1): void {
  const row = rows.value.at(
    (rows.value.findIndex(({ key }) => key === selected.value[0]) + step) % rows.value.length,
  );
  if (row) selected.value = [row.key];
}
</script>

<template>
  <input
    v-model="search"
    class="field"
    aria-label="Command"
    placeholder="Type a command"
    autofocus
    @keydown.down.prevent="move(1)"
    @keydown.up.prevent="move(-1)"
    @keydown.enter.prevent="$emit('answer', selected[0])"
  />
  <RowList
    v-slot="{ row }"
    v-model:selected="selected"
    class="commands"
    label="Commands"
    :rows="rows"
    @choose="$emit('answer', $event.key)"
  >
    <span class="fill">{{ COMMANDS[row.key].label }}</span>
    <kbd class="muted">{{ keysOf(row.key) }}</kbd>
  </RowList>
</template>

<style scoped>
input {
  width: 100%;
  margin-bottom: 8px;
}

.commands {
  height: 336px;
}
</style>

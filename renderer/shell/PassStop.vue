<script setup lang="ts">
import { useRunner } from '../state/runner';
import type { Tab } from '../state/tab';

const props = defineProps<{ tab: Tab }>();

const runner = useRunner();

function runUntil(tab: Tab, { target }: Event): void {
  tab.stopAfter = Number((target as HTMLSelectElement).value) || undefined;
  void runner.run(tab);
}
</script>

<template>
  <select
    v-if="tab.outline && tab.outline.passes.length > 1"
    class="field"
    aria-label="Show the buffers after"
    title="Runs again, and stops there"
    :value="tab.stopAfter ?? ''"
    @change="runUntil(props.tab, $event)"
  >
    <option value="">After all passes</option>
    <option v-for="({ label }, index) in tab.outline.passes" :key="index" :value="index + 1">
      After {{ index + 1 }}. {{ label }}
    </option>
  </select>
</template>

<style scoped>
select {
  max-width: 170px;
}
</style>

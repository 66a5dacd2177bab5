<script setup lang="ts">
import { runUntilPass } from '../state/debugging';
import type { Tab } from '../state/tab';

defineProps<{ tab: Tab }>();
</script>

<template>
  <select
    v-if="tab.outline && tab.outline.passes.length > 1"
    class="field"
    aria-label="Show the buffers after"
    title="Runs again, and stops there"
    :value="tab.stopAfter ?? ''"
    @change="runUntilPass(tab, Number(($event.target as HTMLSelectElement).value) || undefined)"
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

<script setup lang="ts">
import { computed } from 'vue';
import { combinationsOf } from '../state/combinations';
import { useRunner } from '../state/runner';
import type { Tab } from '../state/tab';
import { showCombination } from '../state/tab-rows';

const props = defineProps<{ tab: Tab }>();

const runner = useRunner();
const listed = computed(() => combinationsOf(props.tab));
const chosen = computed({
  get: () => props.tab.combination ?? '',
  set: (combination) => void showCombination(props.tab, combination || undefined),
});
</script>

<template>
  <select
    v-if="chosen || listed.length > 0"
    v-model="chosen"
    class="field"
    aria-label="Combination of the sweep"
    title="The combination of the sweep that this tab runs"
    :disabled="runner.activity?.tab === tab"
  >
    <option value="">Without the sweep</option>
    <option v-if="chosen && !listed.includes(chosen)" :value="chosen" disabled>{{ chosen.slice(1) }}</option>
    <option v-for="combination in listed" :key="combination" :value="combination">
      {{ combination.slice(1) }}
    </option>
  </select>
</template>

<style scoped>
select {
  max-width: 100%;
}
</style>

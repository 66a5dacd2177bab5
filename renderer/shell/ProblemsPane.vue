<script setup lang="ts">
import { useRunner } from '../state/runner';
import type { Tab } from '../state/tab';
import ProblemList from '../views/ProblemList.vue';
import TabStrip from '../widgets/TabStrip.vue';

defineProps<{ tab: Tab }>();

const runner = useRunner();
</script>

<template>
  <section class="column">
    <TabStrip
      label="Messages"
      model-value="problems"
      :tabs="[{ value: 'problems', text: `Problems ${tab.problems.length || ''}` }]"
    />
    <ProblemList
      v-if="tab.problems.length > 0"
      class="fill scroll"
      :problems="tab.problems"
      @go-to="tab.goTo($event)"
      @select="tab.selection = $event"
    >
      <template #actions="{ problem }">
        <button
          v-if="problem.kind === 'too-large'"
          class="button"
          @click="runner.run(tab, { on: 'both', force: true })"
        >
          Compare Anyway
        </button>
      </template>
    </ProblemList>
    <p v-else class="empty">None.</p>
  </section>
</template>

<style scoped>
.empty {
  margin: 0;
  padding: 4px 10px;
  text-align: left;
}
</style>

<script setup lang="ts">
import type { Tab } from '../state/tab';
import ProblemList from '../views/ProblemList.vue';
import TabStrip from '../widgets/TabStrip.vue';

defineProps<{ tab: Tab }>();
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
    />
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

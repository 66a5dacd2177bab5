<script setup lang="ts">
import { computed } from 'vue';
import { useSetupDraft } from './setup-draft';
import SetupField from './SetupField.vue';
import SetupSection from './SetupSection.vue';

defineProps<{ overrides: string[] }>();

const draft = useSetupDraft();
const defines = computed(
  () => new Set([['defines'], ['sweep', 'defines']].flatMap((path) => Object.keys(draft.get(path) ?? {}))),
);
</script>

<template>
  <SetupSection title="Sweep">
    <p class="muted">As a test in a folder, it runs with every combination of these lists.</p>
    <div class="fields">
      <SetupField
        v-for="name in overrides"
        :key="name"
        :path="['sweep', 'overrides', name]"
        :label="`Values of ${name}`"
        as="list"
      />
      <SetupField
        v-for="name in defines"
        :key="name"
        :path="['sweep', 'defines', name]"
        :label="`Values of ${name}`"
        as="list"
      />
      <SetupField :path="['sweep', 'elements']" label="Lengths" as="list" />
      <SetupField :path="['sweep', 'fill']" label="Fills" as="list" />
      <SetupField :path="['sweep', 'subgroupSize']" label="Subgroup sizes" as="list" />
    </div>
  </SetupSection>
</template>

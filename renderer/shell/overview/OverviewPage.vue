<script setup lang="ts">
import { FileDown } from '@lucide/vue';
import type { Verdict, VerdictCounts as Counts } from '@core/verdict';
import VerdictCounts from '../../widgets/VerdictCounts.vue';
import VerdictIcon from '../../widgets/VerdictIcon.vue';
import CommandButton from '../CommandButton.vue';

/** `verdict` is that of the whole run, which may be worse than any of the `counts`. */
defineProps<{
  heading: string;
  verdict?: Verdict;
  size: string;
  counts?: Counts;
  detail?: string;
  hasReport?: boolean;
}>();
</script>

<template>
  <section class="column" aria-label="Overview">
    <header class="toolbar one-line">
      <VerdictIcon v-if="verdict" :verdict="verdict" spelled />
      <h2 class="truncate" :title="heading">{{ heading }}</h2>
      <span class="muted">{{ size }}</span>
      <VerdictCounts v-if="counts" :counts="counts" />
      <span class="muted truncate fill" :title="detail">{{ detail }}</span>
      <slot name="actions" />
      <CommandButton v-if="hasReport" :icon="FileDown" command="exportReport" text="Report" />
    </header>
    <slot />
  </section>
</template>

<style scoped>
header {
  gap: 12px;
  min-height: 35px;
  white-space: nowrap;
}

h2 {
  max-width: 50%;
  margin: 0;
  font-size: 14px;
}
</style>

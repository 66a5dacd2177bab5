<script setup lang="ts">
import { FileDown, FilePlus, FolderOpen, Play } from '@lucide/vue';
import { plural } from '@core/wording';
import { labelOf, perform } from '../state/commands';
import { useOverview } from '../state/overview';
import { useRunner } from '../state/runner';
import { formatMoment } from '../views/moment';
import { countsOf } from '../views/overview/overview-case';
import OverviewViews from '../views/overview/OverviewViews.vue';
import VerdictCounts from '../widgets/VerdictCounts.vue';

const [overview, runner] = [useOverview(), useRunner()];
</script>

<template>
  <section v-if="overview.subject" class="column" aria-label="Overview">
    <header class="toolbar">
      <h2>{{ (overview.subject.part ?? overview.subject.run).title }}</h2>
      <span class="muted">{{ plural(overview.cases.length, 'case') }}</span>
      <VerdictCounts :counts="countsOf(overview.cases)" />
      <template v-if="overview.subject.run">
        <span class="muted truncate fill"
          >{{ formatMoment(overview.subject.run.createdAt) }} · {{ overview.subject.run.adapter.name }}</span
        >
        <button class="button" :title="labelOf('exportReport')" @click="perform('exportReport')">
          <FileDown /> Export
        </button>
      </template>
      <template v-else>
        <span class="muted truncate fill" :title="overview.subject.part.description">{{
          overview.subject.part.description
        }}</span>
        <button
          class="button primary"
          :title="labelOf('run')"
          :disabled="Boolean(runner.activity)"
          @click="perform('run')"
        >
          <Play /> Run
        </button>
      </template>
    </header>
    <OverviewViews
      class="fill"
      :cases="overview.cases"
      :rates="overview.rates"
      :live="overview.subject.part && runner.activity?.lastHistogram"
      @open="overview.open"
    />
  </section>
  <section v-else class="column">
    <div class="empty">
      <p>Open a WGSL compute kernel, or pick a suite in the catalog to see all its cases here.</p>
      <button class="button" @click="perform('open')"><FolderOpen /> Open…</button>
      {{ ' ' }}
      <button class="button" @click="perform('newKernel')"><FilePlus /> New Kernel</button>
    </div>
  </section>
</template>

<style scoped>
header {
  flex-wrap: nowrap;
  gap: 12px;
  white-space: nowrap;
}

h2 {
  margin: 0;
  font-size: 14px;
}
</style>

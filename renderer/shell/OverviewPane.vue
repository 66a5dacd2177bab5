<script setup lang="ts">
import { FilePlus, FolderOpen, Radio } from '@lucide/vue';
import { storeToRefs } from 'pinia';
import CapturedRun from '../capture/CapturedRun.vue';
import CapturePage from '../capture/CapturePage.vue';
import { perform } from '../state/commands';
import { useOverview } from '../state/overview';
import ComparisonPage from './overview/ComparisonPage.vue';
import MatrixPage from './overview/MatrixPage.vue';
import PartPage from './overview/PartPage.vue';
import RunPage from './overview/RunPage.vue';
import TrendPage from './overview/TrendPage.vue';

const { subject } = storeToRefs(useOverview());
</script>

<template>
  <PartPage v-if="subject?.kind === 'part'" :part="subject.part" />
  <CapturePage v-else-if="subject?.kind === 'capture'" />
  <CapturedRun v-else-if="subject?.kind === 'run' && subject.run.capture" :run="subject.run" />
  <RunPage v-else-if="subject?.kind === 'run'" :run="subject.run" />
  <ComparisonPage
    v-else-if="subject?.kind === 'comparison'"
    :comparison="subject.comparison"
    :case-id="subject.caseId"
  />
  <MatrixPage v-else-if="subject?.kind === 'matrix'" :runs="subject.runs" />
  <TrendPage v-else-if="subject" :case-id="subject.test.id" :points="subject.points" />
  <section v-else class="column">
    <div class="empty">
      <p>Open a WGSL compute kernel, or pick a suite in the catalog to see all its cases here.</p>
      <button class="button" @click="perform('open')"><FolderOpen /> Open…</button>
      {{ ' ' }}
      <button class="button" @click="perform('newKernel')"><FilePlus /> New Kernel</button>
      {{ ' ' }}
      <button class="button" @click="perform('capture')"><Radio /> Capture…</button>
    </div>
  </section>
</template>

<script setup lang="ts">
import { Circle, Command, FileCode, FlaskConical, History, LayoutGrid, Radio, SunMoon, X } from '@lucide/vue';
import { useElementSize } from '@vueuse/core';
import { useTemplateRef, watch } from 'vue';
import { labelOf, perform } from '../state/commands';
import { close } from '../state/save-files';
import { useTabs } from '../state/tabs';
import IconButton from '../widgets/IconButton.vue';
import KernelActions from './KernelActions.vue';

const ICONS = { file: FileCode, scratch: FileCode, catalog: FlaskConical, run: History };

const tabs = useTabs();
const strip = useTemplateRef('strip');
const { width } = useElementSize(strip);

watch(
  [() => tabs.active, width],
  () => strip.value?.querySelector('.active')?.scrollIntoView({ inline: 'nearest', block: 'nearest' }),
  { flush: 'post' },
);
</script>

<template>
  <div class="bar">
    <nav ref="strip" class="tabs" aria-label="Open kernels">
      <div class="tab" :class="{ active: !tabs.active }">
        <button :aria-current="!tabs.active" @click="tabs.activate(undefined)">
          <LayoutGrid /> Overview
        </button>
      </div>
      <div v-for="tab in tabs.all" :key="tab.id" class="tab" :class="{ active: tab === tabs.active }">
        <button
          :aria-current="tab === tabs.active"
          :title="tab.path ?? tab.caseId"
          @click="tabs.activate(tab)"
          @click.middle="close(tab)"
        >
          <component :is="ICONS[tab.origin.kind]" /> {{ tab.file }}
        </button>
        <IconButton
          :class="{ edited: tab.isEdited }"
          :icon="tab.isEdited ? Circle : X"
          :label="`Close ${tab.file}${tab.isEdited ? ', which has unsaved edits' : ''}`"
          @click="close(tab)"
        />
      </div>
    </nav>
    <KernelActions v-if="tabs.active" :tab="tabs.active" />
    <IconButton :icon="Radio" :label="labelOf('capture')" @click="perform('capture')" />
    <IconButton :icon="Command" :label="labelOf('palette')" @click="perform('palette')" />
    <IconButton :icon="SunMoon" :label="labelOf('switchTheme')" @click="perform('switchTheme')" />
  </div>
</template>

<style scoped>
.bar {
  display: flex;
  flex: none;
  align-items: center;
  height: 33px;
  padding-right: 6px;
  background: var(--panel);
  box-shadow: inset 0 -1px var(--border);
}

.tabs {
  display: flex;
  flex: 1;
  align-self: stretch;
  overflow: auto hidden;
  scrollbar-width: thin;
}

.tab {
  display: flex;
  align-items: center;
  padding-right: 3px;
  border-right: 1px solid var(--border);
  color: var(--muted);
}

.tab.active {
  color: var(--text);
  background: var(--surface);
}

.tab > button:first-child {
  display: flex;
  gap: 6px;
  align-items: center;
  align-self: stretch;
  padding: 0 5px 0 10px;
  white-space: nowrap;
}

.edited :deep(svg) {
  padding: 3px;
  fill: currentColor;
}
</style>

<script setup lang="ts">
import { Circle, Command, FileCode, FlaskConical, History, LayoutGrid, Radio, SunMoon, X } from '@lucide/vue';
import { useElementSize } from '@vueuse/core';
import { useTemplateRef, watch } from 'vue';
import { close } from '../state/save-files';
import { qualifierOf } from '../state/tab-qualifier';
import { useTabs } from '../state/tabs';
import IconButton from '../widgets/IconButton.vue';
import CommandButton from './CommandButton.vue';
import KernelActions from './KernelActions.vue';

const ICONS = { file: FileCode, scratch: FileCode, catalog: FlaskConical, run: History };

const tabs = useTabs();
const strip = useTemplateRef('strip');
const { width } = useElementSize(strip);

watch(
  [() => tabs.active, () => tabs.active?.combination, width],
  () => strip.value?.querySelector('.active')?.scrollIntoView({ inline: 'nearest', block: 'nearest' }),
  { flush: 'post' },
);
</script>

<template>
  <div class="bar row rigid panel">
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
          <span v-if="tab.combination" class="qualifier small">{{ tab.combination.slice(1) }}</span>
          <span class="qualifier muted small">{{ qualifierOf(tab, tabs.all) }}</span>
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
    <CommandButton :icon="Radio" command="capture" />
    <CommandButton :icon="Command" command="palette" />
    <CommandButton :icon="SunMoon" command="switchTheme" />
  </div>
</template>

<style scoped>
.bar {
  height: 33px;
  padding-right: 6px;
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

.qualifier:empty {
  display: none;
}

.edited :deep(svg) {
  padding: 3px;
  fill: currentColor;
}
</style>

<script setup lang="ts">
import { computed } from 'vue';
import CodeEditor from '../editor/CodeEditor.vue';
import SetupForm from '../setup/SetupForm.vue';
import { settleConflict } from '../state/open-files';
import type { Tab } from '../state/tab';
import SegmentedControl from '../widgets/SegmentedControl.vue';
import TabStrip from '../widgets/TabStrip.vue';

const props = defineProps<{ tab: Tab }>();

const documents = computed(() => {
  const { file, sourceFiles, setupFile, editedFiles } = props.tab;
  return [file, setupFile, ...sourceFiles.slice(1)].map((name) => ({
    value: name,
    text: `${name === setupFile ? 'Setup' : name}${editedFiles.includes(name) ? ' •' : ''}`,
  }));
});
const showsSetup = computed(() => props.tab.shown === props.tab.setupFile);
const showsForm = computed(() => showsSetup.value && props.tab.showsSetupAsForm);
</script>

<template>
  <section class="column" aria-label="Kernel">
    <TabStrip v-model="tab.shown" label="Files of the kernel" :tabs="documents" />
    <div v-for="name in tab.conflicts" :key="name" class="toolbar conflict" role="alert">
      <span class="fill">{{ name }} has changed on disk, and has unsaved edits here.</span>
      <button class="button" @click="settleConflict(tab, name, 'theirs')">Reload</button>
      <button class="button" @click="settleConflict(tab, name, 'mine')">Keep Mine</button>
    </div>
    <div v-if="showsSetup" class="toolbar">
      <span class="muted mono truncate fill">{{ tab.setupFile }}</span>
      <SegmentedControl
        label="Setup as"
        :options="['form', 'JSON']"
        :model-value="showsForm ? 'form' : 'JSON'"
        @update:model-value="tab.showsSetupAsForm = $event === 'form'"
      />
    </div>
    <SetupForm v-if="showsForm" :key="tab.id" class="fill" :tab="tab" />
    <CodeEditor v-show="!showsForm" class="fill" :tab="tab" />
  </section>
</template>

<style scoped>
.conflict {
  background: var(--allowed-fill);
}
</style>

<script setup lang="ts">
import { computed } from 'vue';
import CodeEditor from '../editor/CodeEditor.vue';
import SetupForm from '../setup/SetupForm.vue';
import type { Tab } from '../state/tab';
import SegmentedControl from '../widgets/SegmentedControl.vue';
import TabStrip from '../widgets/TabStrip.vue';
import FileAlerts from './FileAlerts.vue';

const props = defineProps<{ tab: Tab }>();

const documents = computed(() => {
  const { file, sourceFiles, setupFile, files } = props.tab;
  return [file, setupFile, ...sourceFiles.slice(1)].map((name) => ({
    value: name,
    text: `${name === setupFile ? 'Setup' : name}${files[name].isGone ? ' (gone)' : ''}${files[name].isEdited ? ' •' : ''}`,
  }));
});
const showsSetup = computed(() => props.tab.shown === props.tab.setupFile);
const showsForm = computed(
  () => showsSetup.value && props.tab.showsSetupAsForm && !props.tab.files[props.tab.setupFile].isGone,
);
</script>

<template>
  <section class="column" aria-label="Kernel">
    <TabStrip v-model="tab.shown" label="Files of the kernel" :tabs="documents" />
    <FileAlerts :tab="tab" />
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

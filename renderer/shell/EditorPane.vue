<script setup lang="ts">
import { computed } from 'vue';
import HostView from '../capture/HostView.vue';
import { useRecording } from '../capture/recording';
import CodeEditor from '../editor/CodeEditor.vue';
import SetupForm from '../setup/SetupForm.vue';
import { useSession } from '../state/session';
import type { Tab } from '../state/tab';
import SegmentedControl from '../widgets/SegmentedControl.vue';
import TabStrip from '../widgets/TabStrip.vue';
import CombinationPicker from './CombinationPicker.vue';
import FileAlerts from './FileAlerts.vue';

/** No file can have this name. */
const HOST = { value: '/', text: 'Host' };

const props = defineProps<{ tab: Tab }>();

const recording = useRecording();
const session = useSession();
const documents = computed(() => {
  const { file, sourceFiles, setupFile, files } = props.tab;
  return [file, setupFile, ...sourceFiles.slice(1)].map((name) => ({
    value: name,
    text: `${name === setupFile ? 'Setup' : name}${files[name].isGone ? ' (gone)' : ''}${files[name].isEdited ? ' •' : ''}`,
  }));
});
const showsHost = computed(() => recording.isShown && recording.showsHost);
const shown = computed({
  get: () => (showsHost.value ? HOST.value : props.tab.shown),
  set(name) {
    recording.showsHost = name === HOST.value;
    if (name !== HOST.value) props.tab.shown = name;
  },
});
const showsSetup = computed(() => shown.value === props.tab.setupFile);
const showsForm = computed(
  () => showsSetup.value && props.tab.showsSetupAsForm && !props.tab.files[props.tab.setupFile].isGone,
);
const overruled = computed(() => {
  const { combination } = props.tab;
  const { subgroupSize } = session.patch;
  return [
    combination ? `the sweep's ${combination.slice(1).replaceAll('&', ', ')}` : [],
    subgroupSize ? `the status bar's subgroup size of ${subgroupSize}` : [],
  ]
    .flat()
    .join(' and ');
});
</script>

<template>
  <section class="column" aria-label="Kernel">
    <TabStrip
      v-model="shown"
      label="Files of the kernel"
      :tabs="recording.isShown ? documents.toSpliced(1, 0, HOST) : documents"
      ><CombinationPicker v-if="tab.path || tab.combination" :tab="tab"
    /></TabStrip>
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
    <div v-if="showsSetup && overruled" class="toolbar muted" role="note">
      This tab runs with {{ overruled }}, whatever is set below.
    </div>
    <SetupForm v-if="showsForm" :key="tab.id" class="fill" :tab="tab" />
    <HostView v-if="showsHost" class="fill" />
    <CodeEditor v-show="!showsForm && !showsHost" class="fill" :tab="tab" />
  </section>
</template>

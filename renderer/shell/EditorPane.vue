<script setup lang="ts">
import { Play, Repeat, Save, ShieldCheck, Square, Timer } from '@lucide/vue';
import { computed } from 'vue';
import CodeEditor from '../editor/CodeEditor.vue';
import SetupForm from '../setup/SetupForm.vue';
import { labelOf, perform } from '../state/commands';
import { settleConflict } from '../state/open-files';
import { useRunner } from '../state/runner';
import { useSession } from '../state/session';
import type { Tab } from '../state/tab';
import IconButton from '../widgets/IconButton.vue';
import SegmentedControl from '../widgets/SegmentedControl.vue';
import TabStrip from '../widgets/TabStrip.vue';

const props = defineProps<{ tab: Tab }>();

const runner = useRunner();
const { preferences } = useSession();

const documents = computed(() => {
  const { sourceFiles, setupFile, editedFiles } = props.tab;
  return [...sourceFiles, setupFile].map((name) => ({
    value: name,
    text: `${name === setupFile ? 'Setup' : name}${editedFiles.includes(name) ? ' •' : ''}`,
  }));
});
const showsSetup = computed(() => props.tab.shown === props.tab.setupFile);
const showsForm = computed(() => showsSetup.value && props.tab.showsSetupAsForm);
</script>

<template>
  <section class="column" aria-label="Kernel">
    <TabStrip v-model="tab.shown" label="Files of the kernel" :tabs="documents">
      <IconButton
        :icon="Save"
        :label="labelOf('save')"
        :disabled="Boolean(tab.path) && !tab.isEdited"
        @click="perform('save')"
      />
      <IconButton
        :icon="Repeat"
        :label="labelOf('toggleRerun')"
        :aria-pressed="preferences.rerunOnEdit"
        @click="perform('toggleRerun')"
      />
      <IconButton :icon="Timer" :label="labelOf('benchmark')" @click="perform('benchmark')" />
      <button class="button" :title="labelOf('check')" @click="perform('check')">
        <ShieldCheck /> Check
      </button>
      <button
        v-if="runner.activity?.tab === tab"
        class="button run"
        :title="labelOf('cancel')"
        @click="perform('cancel')"
      >
        <Square /> Stop
      </button>
      <button v-else class="button primary run" :title="labelOf('run')" @click="perform('run')">
        <Play /> Run
      </button>
    </TabStrip>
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
.run {
  justify-content: center;
  width: 66px;
}

.conflict {
  background: var(--allowed-fill);
}
</style>

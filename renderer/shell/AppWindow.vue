<script setup lang="ts">
import { useEventListener, useTitle } from '@vueuse/core';
import CaptureViews from '../capture/CaptureViews.vue';
import DispatchBar from '../capture/DispatchBar.vue';
import { useRecording } from '../capture/recording';
import DebugBar from '../debugger/DebugBar.vue';
import WriteCaveat from '../debugger/WriteCaveat.vue';
import SideBar from '../sidebar/SideBar.vue';
import { commandFor, request } from '../state/commands';
import { openDropped } from '../state/open-files';
import { usePrompts } from '../state/prompts';
import { useTabs } from '../state/tabs';
import EditorPane from './EditorPane.vue';
import KernelTabs from './KernelTabs.vue';
import NoticeStack from './NoticeStack.vue';
import OverviewPane from './OverviewPane.vue';
import BottomPane from './BottomPane.vue';
import PromptDialog from './PromptDialog.vue';
import ResultPane from './ResultPane.vue';
import SplitView from './SplitView.vue';
import StatusBar from './StatusBar.vue';

const tabs = useTabs();
const prompts = usePrompts();
const recording = useRecording();

useTitle(() => (tabs.active ? `${tabs.active.file} – Lanescope` : 'Lanescope'));

// The listener runs in the capture phase, before Monaco can take a key for itself.
useEventListener(
  'keydown',
  (event) => {
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    void request(command);
  },
  { capture: true },
);

useEventListener(['dragenter', 'dragover', 'drop'], (event: DragEvent) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  if (event.type === 'drop') for (const file of event.dataTransfer.files) void openDropped(file);
});
</script>

<template>
  <div class="column">
    <SplitView
      class="fill"
      :name="recording.isShown ? 'timeline' : 'sidebar'"
      :size="recording.isShown ? 28 : 16"
      min-width="220px"
    >
      <template #first><SideBar /></template>
      <template #second>
        <main class="column">
          <KernelTabs />
          <DispatchBar v-if="tabs.active" :tab="tabs.active" />
          <DebugBar v-if="tabs.active?.tracing" :tab="tabs.active" :request="tabs.active.tracing" />
          <SplitView v-if="tabs.active" class="fill" name="editor" :size="50">
            <template #first>
              <SplitView name="source" :size="72" stacked>
                <template #first>
                  <div class="column">
                    <WriteCaveat :tab="tabs.active" /><EditorPane class="fill" :tab="tabs.active" />
                  </div>
                </template>
                <template #second><BottomPane :tab="tabs.active" /></template>
              </SplitView>
            </template>
            <template #second>
              <CaptureViews v-if="recording.isShown"><ResultPane :tab="tabs.active" /></CaptureViews>
              <ResultPane v-else :tab="tabs.active" />
            </template>
          </SplitView>
          <OverviewPane v-else class="fill" />
        </main>
      </template>
    </SplitView>
    <NoticeStack />
    <StatusBar />
    <PromptDialog v-if="prompts.prompt" :prompt="prompts.prompt" />
  </div>
</template>

<style>
html,
body,
#app {
  height: 100%;
  margin: 0;
  overflow: hidden;
}
</style>

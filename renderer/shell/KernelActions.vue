<script setup lang="ts">
import { Flame, Footprints, Play, Repeat, Save, ShieldCheck, Square, Timer } from '@lucide/vue';
import { labelOf, perform } from '../state/commands';
import { useRunner } from '../state/runner';
import { useSession } from '../state/session';
import type { Tab } from '../state/tab';
import IconButton from '../widgets/IconButton.vue';

defineProps<{ tab: Tab }>();

const runner = useRunner();
const { preferences } = useSession();
</script>

<template>
  <div class="actions">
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
    <button class="button" :title="labelOf('check')" @click="perform('check')"><ShieldCheck /> Check</button>
    <button class="button" :title="labelOf('profile')" @click="perform('profile')"><Flame /> Profile</button>
    <button
      class="button"
      :title="labelOf('trace')"
      :aria-pressed="tab.tracing !== undefined"
      @click="perform(tab.tracing ? 'stopTracing' : 'trace')"
    >
      <Footprints /> Trace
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
  </div>
</template>

<style scoped>
.actions {
  display: flex;
  gap: 5px;
  margin: 0 8px;
}

.run {
  justify-content: center;
  width: 66px;
}
</style>

<script setup lang="ts">
import { computed } from 'vue';
import { namesAskedBy } from '@core/wgsl/preprocessor/survey';
import type { Tab } from '../state/tab';
import { useSetupDraft } from './setup-draft';
import SetupField from './SetupField.vue';
import SetupSection from './SetupSection.vue';

const props = defineProps<{ tab: Tab }>();

const draft = useSetupDraft();
const asked = computed(() =>
  props.tab.sourceFiles.flatMap((file) => namesAskedBy(props.tab.documents[file].text)),
);
const names = computed(() => new Set([...asked.value, ...Object.keys(draft.get(['defines']) ?? {})]));

function addDefine({ target }: Event): void {
  const field = target as HTMLInputElement;
  if (field.value.trim()) draft.set(['defines', field.value.trim()], true);
  field.value = '';
}
</script>

<template>
  <SetupSection title="Source">
    <div class="fields">
      <SetupField :path="['includeFolders']" label="Include folders" as="list" fallback="none" />
      <SetupField :path="['prepend']" label="Files in front" as="list" fallback="none" />
      <input
        class="field mono"
        size="12"
        aria-label="New define"
        placeholder="New define"
        @change="addDefine"
      />
    </div>
    <div v-if="names.size > 0" class="fields">
      <SetupField
        v-for="name in names"
        :key="name"
        :path="['defines', name]"
        :label="`Define ${name}`"
        :caption="name"
        fallback="not defined"
        :suggestions="['true']"
      />
    </div>
  </SetupSection>
</template>

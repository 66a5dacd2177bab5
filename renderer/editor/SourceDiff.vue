<script setup lang="ts">
import { editor } from 'monaco-editor/editor';
import { computed, onUnmounted, ref, useTemplateRef, watchEffect, watchPostEffect } from 'vue';
import { labelOfTexts, type TextPair } from '@core/history/comparison/texts';
import { SETUP_SUFFIX } from '@core/surface/editor';
import { palette } from '../styles/theme';
import { applyTheme, createDiffEditor } from './monaco';
import { WGSL } from './wgsl-language';

const props = defineProps<{ pairs: TextPair[] }>();

const element = useTemplateRef('element');
const wanted = ref<string>();
const shown = computed(() => props.pairs.find(({ file }) => file === wanted.value) ?? props.pairs[0]);
let view: editor.IStandaloneDiffEditor | undefined;

function setModels(models: editor.IDiffEditorModel | null): void {
  const leaving = view?.getModel();
  view?.setModel(models);
  for (const model of [leaving?.original, leaving?.modified]) model?.dispose();
}

watchEffect(() => applyTheme(palette.value));

watchPostEffect(() => {
  const { file, before, after, isData } = shown.value;
  if (!element.value) return;
  view ??= createDiffEditor(element.value, palette.value);
  const language = isData ? 'plaintext' : file.endsWith(SETUP_SUFFIX) ? 'json' : WGSL;
  const [original, modified] = [before, after].map((text) => editor.createModel(text, language));
  setModels({ original, modified });
  view.revealFirstDiff();
});

onUnmounted(() => {
  setModels(null);
  view?.dispose();
});
</script>

<template>
  <div class="column">
    <div class="toolbar" role="group" aria-label="Files">
      <button
        v-for="pair in pairs"
        :key="pair.file"
        class="button"
        :aria-pressed="pair === shown"
        @click="wanted = pair.file"
      >
        {{ labelOfTexts(pair) }} <b v-if="pair.before !== pair.after">changed</b>
      </button>
      <span v-if="pairs.length === 1" class="muted"
        >A run could not read the other files, so they are not compared.</span
      >
      <span v-else-if="pairs[0].before === pairs[0].after" class="muted"
        >The sources, the setups and the data are the same.</span
      >
    </div>
    <div ref="element" class="fill diff" />
  </div>
</template>

<style scoped>
.diff {
  overflow: hidden;
}

.diff :deep(:focus-visible) {
  outline: none;
}
</style>

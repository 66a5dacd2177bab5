<script setup lang="ts">
import { editor, Range } from 'monaco-editor/editor';
import { onMounted, onUnmounted, useTemplateRef, watch, watchEffect } from 'vue';
import type { Tab } from '../state/tab';
import { palette } from '../styles/theme';
import { documentOf, modelOf, rangeOf } from './models';
import { applyTheme, createEditor } from './monaco';

const props = defineProps<{ tab: Tab }>();

const element = useTemplateRef('element');
const viewStates = new WeakMap<editor.ITextModel, editor.ICodeEditorViewState | null>();
let view: editor.IStandaloneCodeEditor | undefined;

function showDocument(): void {
  const [leaving, model] = [view?.getModel(), modelOf(props.tab, props.tab.shown)];
  if (!view || leaving === model) return;
  if (leaving) viewStates.set(leaving, view.saveViewState());
  view.setModel(model);
  view.restoreViewState(viewStates.get(model) ?? null);
}

function reveal(range: Range): void {
  view?.setSelection(range);
  view?.revealRangeInCenterIfOutsideViewport(range);
  view?.focus();
}

// Go to definition, where that lies in another file.
const opener = editor.registerEditorOpener({
  openCodeEditor(_, uri, target) {
    const model = editor.getModel(uri);
    if (!model || !target) return false;
    const { tab, name } = documentOf(model);
    tab.shown = name;
    showDocument();
    reveal(Range.isIRange(target) ? Range.lift(target) : Range.fromPositions(target));
    return true;
  },
});

watchEffect(() => applyTheme(palette.value));

watch(
  [() => props.tab, () => props.tab.shown, () => props.tab.sought],
  ([tab, , place]) => {
    showDocument();
    if (!place) return;
    view?.layout();
    reveal(rangeOf(modelOf(tab, place.file), place));
    tab.sought = undefined;
  },
  { flush: 'post' },
);

onMounted(() => {
  if (element.value) view = createEditor(element.value, palette.value);
  showDocument();
});

onUnmounted(() => {
  opener.dispose();
  view?.dispose();
});
</script>

<template>
  <div ref="element" class="editor" />
</template>

<style scoped>
.editor {
  overflow: hidden;
}

.editor :deep(:focus-visible) {
  outline: none;
}
</style>

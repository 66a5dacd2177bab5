<script setup lang="ts">
import { editor, Range } from 'monaco-editor/editor';
import { onMounted, onUnmounted, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import type { Tab } from '../state/tab';
import { palette } from '../styles/theme';
import { decorateProfile } from './heat-strip';
import LaneStrips from './LaneStrips.vue';
import { documentOf, modelOf, rangeOf } from './models';
import { applyTheme, createEditor } from './monaco';
import { decorateTrace, manageGutter, useShownTrace } from './trace-decorations';

const props = defineProps<{ tab: Tab }>();

const element = useTemplateRef('element');
const viewStates = new WeakMap<editor.ITextModel, editor.ICodeEditorViewState | null>();
const created = shallowRef<editor.IStandaloneCodeEditor>();
const shownTrace = useShownTrace(() => props.tab);
let view: editor.IStandaloneCodeEditor | undefined;

function showDocument(): void {
  const leaving = view?.getModel();
  const model = modelOf(props.tab, props.tab.shown);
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

// Monaco calls this to go to a definition in another file.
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

// A file that is not on show needs its model too, so that Undo can take back a Reload or Keep as Expected.
watch(
  () => props.tab.files,
  (files) => Object.keys(files).forEach((name) => modelOf(props.tab, name)),
  { immediate: true },
);
watchEffect(() => applyTheme(palette.value));
watchEffect(() =>
  created.value?.updateOptions({
    readOnly: props.tab.files[props.tab.shown].isGone,
    readOnlyMessage: { value: 'This file is gone from disk. Write it back to edit it.' },
  }),
);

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
  if (!element.value) return;
  created.value = view = createEditor(element.value, palette.value);
  showDocument();
  view.onDidChangeCursorPosition(({ position }) => (props.tab.caretLine = position.lineNumber));
  decorateTrace(view, () => props.tab, shownTrace);
  decorateProfile(view, () => props.tab);
  manageGutter(view, () => props.tab);
});

onUnmounted(() => {
  opener.dispose();
  view?.dispose();
});
</script>

<template>
  <div class="beside">
    <LaneStrips
      v-if="created && shownTrace"
      :view="created"
      :trace="shownTrace"
      @move="(row, invocation) => tab.moveTo(row, invocation)"
    />
    <div ref="element" class="editor fill" />
  </div>
</template>

<style scoped>
.beside {
  display: flex;
  contain: size;
}

.editor :deep(.present-line) {
  background: var(--selected);
}

.editor :deep(.idle-line-1) {
  background: color-mix(in srgb, var(--allowed-fill) 50%, transparent);
}

.editor :deep(.idle-line-2) {
  background: var(--allowed-fill);
}

.editor :deep(.lane-value) {
  color: var(--muted) !important;
  font-style: italic;
}

.editor :deep(.lane-value.later) {
  opacity: 0.55;
}

.editor :deep(.breakpoint) {
  background: radial-gradient(circle, var(--fail) 4.5px, transparent 5px);
}

.editor {
  overflow: hidden;
}

.editor :deep(:focus-visible) {
  outline: none;
}
</style>

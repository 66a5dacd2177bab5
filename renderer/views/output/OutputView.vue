<script setup lang="ts">
import { ChevronDown, ChevronUp, Download, Flame } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { NUMBER_FORMATS, type NumberFormat } from '@core/data/format';
import type { BufferRecord, Output } from '@core/record/record';
import type { Bytes } from '@core/schema';
import { type ElementMapping, mappingOver } from '@core/trace/invocations';
import IconButton from '../../widgets/IconButton.vue';
import SegmentedControl from '../../widgets/SegmentedControl.vue';
import ImageView from '../image/ImageView.vue';
import { BufferReading, type Mode, MODES, type OtherRun, type Search, SEARCHES } from './buffer-reading';
import BufferSheet from './BufferSheet.vue';
import CellInspector from './CellInspector.vue';
import { findNext } from './find-next';
import { GO_TO_HELP, goTo } from './go-to';
import MappingControl from './MappingControl.vue';
import OutputLegend from './OutputLegend.vue';
import { type Selection, shownBufferOf, shownSelectionOf } from './selection';

const LAYOUTS = ['grid', 'table', 'image'] as const;
type Layout = (typeof LAYOUTS)[number];

const props = defineProps<{
  output: Output;
  previous?: Output;
  otherRun?: OtherRun;
  onSave?: (buffer: BufferRecord) => void;
  onExport?: (name: string, bytes: Bytes) => void;
  onFindWriter?: () => void;
}>();
const emit = defineEmits<{ remap: [buffer: string, mapping: ElementMapping] }>();
const selection = defineModel<Selection>('selection', { default: () => ({}) });

const sheet = useTemplateRef<{ focus(): void }>('sheet');
const wantedLayouts = ref<Record<'buffer' | 'texture', Layout>>({ buffer: 'grid', texture: 'image' });
const wantedMode = ref<Mode>('actual');
const format = ref<NumberFormat>('decimal');
const heat = ref(true);
const search = ref<Search>('mismatch');
const note = ref('');
const remapped = ref(new Map<string, ElementMapping>());

const buffer = computed(() => shownBufferOf(props.output, selection.value));
function readingOf(own: BufferRecord): BufferReading {
  const { name, pass, mapping, texture } = own;
  const previous = props.previous?.buffers.find((other) => other.name === name);
  const chosen = mappingOver(texture?.size, remapped.value.get(name) ?? mapping);
  return new BufferReading(own, props.output.passes[pass], chosen, previous, props.otherRun);
}
const reading = computed(() => readingOf(buffer.value));
const validSelection = computed(() => shownSelectionOf(props.output, selection.value, reading.value.mapping));
const fitsGrid = computed(() => {
  const { scalar } = validSelection.value;
  const isOwned = scalar === undefined || reading.value.ownerOf(scalar) !== undefined;
  return isOwned && reading.value.series.dimensions.length > 0 && !reading.value.pass.dispatch.includes(0);
});
const isArray = computed(() => reading.value.series.dimensions.length > 0);
const kind = computed(() => (buffer.value.texture ? 'texture' : 'buffer'));
const layout = computed((): Layout => {
  const wanted = wantedLayouts.value[kind.value];
  return (wanted === 'image' ? isArray.value : fitsGrid.value) ? wanted : 'table';
});
const missingModes = computed((): Mode[] => (buffer.value.expected ? [] : ['expected', 'difference']));
const mode = computed(() => (missingModes.value.includes(wantedMode.value) ? 'actual' : wantedMode.value));

watch([selection, reading], () => (note.value = ''));
watch(
  () => props.output,
  () => remapped.value.clear(),
);

function chooseLayout(chosen: Layout): void {
  wantedLayouts.value[kind.value] = chosen;
  if (chosen === 'grid' && !fitsGrid.value) selection.value = { buffer: buffer.value.name };
}

function remap(mapping: ElementMapping): void {
  remapped.value.set(buffer.value.name, mapping);
  emit('remap', buffer.value.name, mapping);
}

function find(step: 1 | -1, what: Search = search.value): void {
  const from = { buffer: buffer.value.name, scalar: validSelection.value.scalar };
  const found = findNext(props.output.buffers.map(readingOf), from, what, step);
  if (typeof found === 'string') note.value = found;
  else selection.value = found;
}

/** The grid's mapping may be newer than the run's, so the value that it shows is handed on. */
function findWriter(): void {
  selection.value = validSelection.value;
  props.onFindWriter?.();
}

function onGoTo({ target }: Event): void {
  const found = goTo(reading.value, (target as HTMLInputElement).value);
  if (typeof found === 'string') note.value = found;
  else {
    selection.value = found;
    sheet.value?.focus();
  }
}

defineExpose({ find });
</script>

<template>
  <div class="column scroll">
    <div class="toolbar">
      <select
        class="field mono buffer"
        aria-label="Buffer"
        :value="buffer.name"
        @change="selection = { buffer: ($event.target as HTMLSelectElement).value }"
      >
        <option v-for="{ name, layout: type } in output.buffers" :key="name" :value="name">
          {{ name }}: {{ type.name }}
        </option>
      </select>
      <SegmentedControl
        label="Layout"
        :model-value="layout"
        :options="LAYOUTS"
        :disabled="isArray ? [] : ['grid', 'image']"
        @update:model-value="chooseLayout"
      />
      <SegmentedControl
        label="Values"
        :model-value="mode"
        :options="MODES"
        :disabled="missingModes"
        @update:model-value="wantedMode = $event"
      />
    </div>
    <div class="toolbar">
      <select v-model="format" class="field" aria-label="Number format">
        <option v-for="name in NUMBER_FORMATS" :key="name">{{ name }}</option>
      </select>
      <IconButton v-if="layout !== 'image'" v-model:pressed="heat" :icon="Flame" label="Heat colours" />
      <select v-model="search" class="field search" aria-label="What to find">
        <option v-for="name in SEARCHES" :key="name" :value="name">{{ reading.labelOf(name) }}</option>
      </select>
      <span>
        <IconButton :icon="ChevronUp" :label="`Previous ${reading.labelOf(search)}`" @click="find(-1)" />
        <IconButton :icon="ChevronDown" :label="`Next ${reading.labelOf(search)}`" @click="find(1)" />
      </span>
      <input
        class="field fill"
        size="8"
        placeholder="Go to invocation"
        aria-label="Go to invocation"
        :title="GO_TO_HELP"
        @keydown.enter="onGoTo"
      />
      <IconButton
        v-if="onSave"
        :icon="Download"
        :label="`Save ${buffer.name} as a file`"
        @click="onSave(buffer)"
      />
    </div>
    <div v-if="note" class="toolbar muted" role="alert">{{ note }}</div>

    <ImageView
      v-if="layout === 'image'"
      ref="sheet"
      class="fill values"
      :selection="validSelection"
      :reading="reading"
      :mode="mode"
      :on-export="onExport"
      @update:selection="selection = $event"
    />
    <BufferSheet
      v-else
      ref="sheet"
      class="fill values"
      :selection="validSelection"
      :reading="reading"
      :layout="layout"
      :mode="mode"
      :format="format"
      :heat="heat"
      @update:selection="selection = $event"
    />

    <CellInspector :reading="reading" :selection="validSelection" :format="format">
      <button
        v-if="onFindWriter && buffer.after && validSelection.scalar !== undefined"
        class="button"
        title="List every store to it, and go to the one that wrote this value (F6)"
        @click="findWriter"
      >
        Go to Write
      </button>
    </CellInspector>
    <div class="footer rigid ruled-above panel">
      <MappingControl
        v-if="isArray"
        :key="buffer.name"
        :shape="reading.pass"
        :is-texture="Boolean(buffer.texture)"
        :model-value="reading.mapping"
        @update:model-value="remap"
      />
      <OutputLegend :reading="reading" :layout="layout" />
    </div>
  </div>
</template>

<style scoped>
.buffer {
  flex: 1 1 160px;
  width: 160px;
}

.fill.values {
  min-height: 110px;
}

.search {
  width: 130px;
}

.footer {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  overflow: hidden;
  gap: 4px;
  padding: 5px 10px;
}
</style>

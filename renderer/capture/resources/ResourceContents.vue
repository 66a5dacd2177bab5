<script setup lang="ts">
// What the selected resource holds at the selected event, in the sheet and the picture that a run's output has.
import { computed, shallowRef, useTemplateRef, watch } from 'vue';
import { NUMBER_FORMATS, type NumberFormat } from '@core/data/format';
import { firstScalarOf } from '@core/data/series';
import { describeEvent } from '@core/present/events';
import { describeOrigin } from '@core/present/resource-contents';
import type { ResourceIndex } from '@core/present/resources';
import type { PassRecord } from '@core/record/record';
import { useSession } from '../../state/session';
import ImageView from '../../views/image/ImageView.vue';
import { BufferReading } from '../../views/output/buffer-reading';
import BufferSheet from '../../views/output/BufferSheet.vue';
import type { Selection } from '../../views/output/selection';
import SegmentedControl from '../../widgets/SegmentedControl.vue';
import { useRecording } from '../recording';
import { elementNamed } from './element-named';
import { SIDES, useResources } from './resources';

const LAYOUTS = ['table', 'image'] as const;
/** Between two events, no invocation owns an element. */
const NO_PASS: PassRecord = {
  label: '',
  file: '',
  entry: '',
  workgroupSize: [1, 1, 1],
  dispatch: [0, 0, 0],
  repeat: 1,
};

defineProps<{ index: ResourceIndex }>();

const session = useSession();
const recording = useRecording();
const resources = useResources();
const sheet = useTemplateRef<{ focus(): void }>('sheet');
const format = shallowRef<NumberFormat>('decimal');
const wantedLayout = shallowRef<(typeof LAYOUTS)[number]>();
const note = shallowRef('');

const lacksCalls = computed(() =>
  recording.run?.capture?.problems?.some(({ kind }) => kind === 'not-recorded'),
);
const contents = computed(() => resources.contents.last);
const known = computed(() => resources.known);
const reading = computed(
  () => known.value && new BufferReading(known.value.buffer, NO_PASS, known.value.buffer.mapping),
);
const isArray = computed(() => Boolean(reading.value?.series.dimensions.length));
const layout = computed(() =>
  isArray.value ? (wantedLayout.value ?? (known.value?.texture ? 'image' : 'table')) : 'table',
);
const selection = computed({
  get: (): Selection => ({ scalar: resources.scalar }),
  set: ({ scalar }) => (resources.scalar = scalar),
});

watch(selection, () => (note.value = ''));
watch(
  () => resources.type?.part.resource,
  () => (wantedLayout.value = undefined),
);

function findNonFinite(own: BufferReading): void {
  const found = own.find('NaN or infinity', 1, selection.value.scalar) ?? own.find('NaN or infinity', 1);
  if (found === undefined) note.value = 'Every value here is finite.';
  else resources.scalar = found;
}

function goToElement({ series }: BufferReading, { target }: Event): void {
  const element = elementNamed(series, (target as HTMLInputElement).value);
  if (typeof element === 'string') {
    note.value = element;
    return;
  }
  resources.scalar = firstScalarOf(series, element);
  sheet.value?.focus();
}
</script>

<template>
  <section class="column" aria-label="Contents" :aria-busy="resources.contents.isPending">
    <div class="toolbar one-line">
      <SegmentedControl v-model="resources.side" label="Moment" :options="SIDES" />
      <b v-if="index.log.events[resources.event ?? -1]" class="event truncate">{{
        describeEvent(index.log, resources.event!)
      }}</b>
      <select
        class="field mono fill"
        aria-label="Type"
        :value="resources.type?.label"
        @change="resources.chooseType(($event.target as HTMLSelectElement).value)"
      >
        <option v-for="{ label } in resources.types" :key="label" :value="label">{{ label }}</option>
      </select>
    </div>
    <p v-if="!resources.type" class="empty">It is too small to hold a value.</p>
    <p v-else-if="resources.contents.failure" class="empty danger" role="alert">
      {{ resources.contents.failure }}
    </p>
    <p v-else-if="!contents || (!known && resources.contents.isPending)" class="empty">Reading…</p>
    <p v-else-if="contents.origin === 'unknown'" class="empty">{{ contents.reason }}</p>
    <template v-else-if="reading">
      <div class="toolbar one-line">
        <SegmentedControl
          label="Layout"
          :model-value="layout"
          :options="LAYOUTS"
          :disabled="isArray ? [] : ['image']"
          @update:model-value="wantedLayout = $event"
        />
        <select v-if="layout === 'table'" v-model="format" class="field" aria-label="Number format">
          <option v-for="name in NUMBER_FORMATS" :key="name">{{ name }}</option>
        </select>
        <input
          class="field fill"
          size="8"
          placeholder="Go to element"
          aria-label="Go to element"
          :disabled="!isArray"
          @keydown.enter="goToElement(reading, $event)"
        />
        <button class="button" title="Select the next NaN or infinity" @click="findNonFinite(reading)">
          Next NaN
        </button>
      </div>
      <div v-if="note" class="toolbar muted" role="alert">{{ note }}</div>
      <div class="fill column" :class="{ stale: resources.contents.isPending }">
        <ImageView
          v-if="layout === 'image'"
          ref="sheet"
          v-model:selection="selection"
          class="fill"
          mode="actual"
          :reading="reading"
          :on-export="session.exportFile"
        />
        <BufferSheet
          v-else
          ref="sheet"
          v-model:selection="selection"
          class="fill"
          layout="table"
          mode="actual"
          heat
          :reading="reading"
          :format="format"
        />
      </div>
      <div
        class="origin small rigid ruled-above panel scroll"
        role="status"
        aria-label="Origin of the values"
        tabindex="0"
      >
        <span v-if="resources.contents.isPending" class="muted"
          >Reading… The values above are the last that were shown.</span
        >
        <template v-else>
          <span class="badge" :class="{ caution: contents.origin === 'replayed' }">{{
            contents.origin
          }}</span>
          <span class="muted"
            >{{ ' ' }}{{ describeOrigin(index.log, contents, recording.run?.capture) }}</span
          >
          <div v-if="lacksCalls" class="caution">
            The recorder missed some of the program's calls, and those may have written here too.
          </div>
          <div v-for="caveat in contents.caveats" :key="caveat" class="caution">{{ caveat }}</div>
        </template>
      </div>
    </template>
  </section>
</template>

<style scoped>
.event {
  max-width: 40%;
}

.stale {
  opacity: 0.4;
  transition: opacity 0s 0.1s;
}

.origin {
  max-height: 30%;
  padding: 4px 10px;
}
</style>

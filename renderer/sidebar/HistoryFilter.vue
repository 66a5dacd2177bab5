<script setup lang="ts">
import { ListFilter, Pin } from '@lucide/vue';
import { reactive, ref, watch } from 'vue';
import { startOfDay } from '@core/history/days';
import type { RunFilter } from '@core/history/history';
import { deviceKeyOf } from '@core/surface/window';
import { type Verdict, VERDICTS } from '@core/verdict';
import IconButton from '../widgets/IconButton.vue';
import SearchField from '../widgets/SearchField.vue';

defineProps<{ adapters: string[] }>();
const filter = defineModel<RunFilter>({ required: true });

const UNFILTERED = { adapter: '', verdict: '' as Verdict | '', first: '', last: '', pinned: false };

const isOpen = ref(false);
const fields = reactive({ text: '', ...UNFILTERED });

watch(fields, ({ text, adapter, verdict, first, last, pinned }) => {
  const days = { since: startOfDay(first), before: startOfDay(last, 1) };
  filter.value = { text, adapter, verdict: verdict || undefined, pinned, ...days };
});
// An import clears the filter, so that its runs show.
watch(filter, (value) => Object.keys(value).length === 0 && Object.assign(fields, UNFILTERED, { text: '' }));
// A filter that is out of sight must not hide runs.
watch(isOpen, (value) => value || Object.assign(fields, UNFILTERED));
</script>

<template>
  <div class="toolbar">
    <SearchField
      v-model="fields.text"
      maxlength="1000"
      title="A kernel, a case, an adapter, a name or a note"
      aria-label="Search History"
    />
    <IconButton v-model:pressed="isOpen" :icon="ListFilter" label="Filters" />
    <div v-if="isOpen" class="filters">
      <select v-model="fields.adapter" class="field whole" aria-label="Adapter">
        <option value="">every adapter</option>
        <option v-for="name in adapters" :key="name" :value="deviceKeyOf(name)">{{ name }}</option>
      </select>
      <button class="button" :aria-pressed="fields.pinned" @click="fields.pinned = !fields.pinned">
        <Pin /> Pinned
      </button>
      <select v-model="fields.verdict" class="field" aria-label="Has a case that is">
        <option value="">every verdict</option>
        <option v-for="name in VERDICTS" :key="name">{{ name }}</option>
      </select>
      <label class="muted" for="first-day">From</label>
      <input id="first-day" v-model="fields.first" class="field" type="date" />
      <label class="muted" for="last-day">To</label>
      <input id="last-day" v-model="fields.last" class="field" type="date" />
    </div>
  </div>
</template>

<style scoped>
.filters {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 5px 6px;
  align-items: center;
  width: 100%;
}

.whole {
  grid-column: span 2;
}
</style>

<script setup lang="ts">
import { CircleX, Info, TriangleAlert } from '@lucide/vue';
import { describePlace, type Place, type Problem } from '@core/problem';
import type { Selection } from './output/selection';

defineProps<{ problems: Problem[] }>();
const emit = defineEmits<{ goTo: [place: Place]; select: [selection: Selection] }>();

const LOOKS = {
  error: { icon: CircleX, color: 'var(--fail)' },
  warning: { icon: TriangleAlert, color: 'var(--allowed)' },
  info: { icon: Info, color: 'var(--accent)' },
};

function follow({ place, cell }: Problem): void {
  if (cell) emit('select', cell);
  if (place) emit('goTo', place);
}
</script>

<template>
  <ul aria-label="Problems">
    <li v-for="(problem, index) in problems" :key="index">
      <component
        :is="problem.place || problem.cell ? 'button' : 'div'"
        class="problem"
        @click="follow(problem)"
      >
        <component
          :is="LOOKS[problem.severity].icon"
          :color="LOOKS[problem.severity].color"
          role="img"
          :aria-label="problem.severity"
        />
        <span class="fill">
          {{ problem.message }}
          <span v-if="problem.place" class="mono muted place">{{ describePlace(problem.place) }}</span>
        </span>
      </component>
    </li>
  </ul>
</template>

<style scoped>
ul {
  margin: 0;
  padding: 2px 0;
  list-style: none;
}

.problem {
  display: flex;
  gap: 7px;
  width: 100%;
  padding: 2px 10px;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
  user-select: text;
}

button.problem:hover {
  background: var(--raised);
}

.lucide {
  margin-top: 2px;
}

.place {
  white-space: nowrap;
}
</style>

<script setup lang="ts">
import { computed } from 'vue';
import type { NumberFormat } from '@core/data/format';
import { describeInvocation } from '@core/present/cells';
import { ValueStatus } from '@core/surface/window';
import { formatCoordinates, globalIdOf, globalSizeOf } from '@core/trace/invocations';
import type { BufferReading } from './buffer-reading';
import type { Selection } from './selection';

const props = defineProps<{ reading: BufferReading; selection: Selection; format: NumberFormat }>();

const value = computed(() => {
  const { reading, format, selection } = props;
  const { scalar } = selection;
  if (scalar === undefined) return undefined;
  const status = reading.statusAt(scalar);
  const facts = [
    ['expected', reading.textAt(scalar, 'expected', format)],
    ['difference', reading.valueAt(scalar, 'difference') && reading.textAt(scalar, 'difference', format)],
    [
      'before',
      reading.buffer.after &&
        (reading.isUnchanged(scalar) ? 'the same' : reading.textAt(scalar, 'before', format)),
    ],
    [reading.otherRun, reading.differsFromPrevious(scalar) && reading.textAt(scalar, 'previous', format)],
    ['bits', format !== 'hex' && reading.textAt(scalar, 'actual', 'hex')],
  ];
  return {
    name: reading.nameOf(scalar),
    text: reading.textAt(scalar, 'actual', format),
    colour:
      status === ValueStatus.wrong
        ? 'var(--fail)'
        : status === ValueStatus.allowed
          ? 'var(--allowed)'
          : undefined,
    facts: facts.filter(([, text]) => text),
  };
});

const owner = computed(() => {
  const { reading, selection } = props;
  // A link knows its invocation, where the mapping only guesses.
  const isKnown = selection.scalar === undefined || selection.pass !== undefined;
  const invocation = isKnown ? selection.invocation : reading.ownerOf(selection.scalar!);
  if (!invocation) return undefined;
  const id = formatCoordinates(globalIdOf(reading.pass, invocation), globalSizeOf(reading.pass));
  return `${describeInvocation(reading.pass, invocation)}, global id ${id}${isKnown ? '' : ' (guessed from its index)'}`;
});
</script>

<template>
  <div class="inspector rigid ruled-above panel" role="status" aria-label="Selected value">
    <div class="action"><slot /></div>
    <div v-if="value" class="facts">
      <b class="mono" :style="{ color: value.colour }">{{ value.name }} = {{ value.text }}</b>
      <span v-for="[name, text] in value.facts" :key="String(name)">
        {{ ' ' }}<span class="muted">{{ name }}</span> <code>{{ text }}</code>
      </span>
    </div>
    <div v-else class="muted">
      {{ owner ? 'This invocation owns no element here.' : 'Click a value, or move with the arrow keys.' }}
    </div>
    <div class="muted truncate">{{ ' ' }}{{ owner ?? (value && 'No invocation is mapped to it.') }}</div>
  </div>
</template>

<style scoped>
.inspector {
  min-height: 50px;
  padding: 6px 10px;
}

.action {
  float: right;
}

.facts {
  display: flex;
  flex-wrap: wrap;
  gap: 0 14px;
  align-items: baseline;
}
</style>

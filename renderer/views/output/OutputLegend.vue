<script setup lang="ts">
import type { BufferReading } from './buffer-reading';

defineProps<{ reading: BufferReading; layout: 'grid' | 'table' | 'image' }>();
</script>

<template>
  <div class="legend muted">
    <template v-if="reading.buffer.marks">
      <span><i class="wrong danger">◤</i> wrong</span>
      <span v-if="layout !== 'image'"><i class="allowed caution">◸</i> allowed</span>
    </template>
    <span v-if="reading.buffer.after && layout !== 'image'"><i class="unchanged">0</i> unchanged</span>
    <span v-if="reading.hasPrevious"
      ><i class="new">◥</i> {{ reading.labelOf('change since last run') }}</span
    >
    <span v-if="layout !== 'image'"><i class="gap" /> {{ layout === 'grid' ? 'no lane' : 'padding' }}</span>
  </div>
</template>

<style scoped>
.legend,
span {
  display: flex;
  gap: 4px;
  align-items: center;
  font-size: 11px;
  white-space: nowrap;
}

.legend {
  flex-wrap: wrap;
  gap: 0 10px;
}

i {
  width: 14px;
  height: 12px;
  font: 9px/11px var(--mono);
}

.wrong {
  background: var(--fail-fill);
}

.allowed {
  background: var(--allowed-fill);
}

.unchanged {
  width: 9px;
  border-bottom: 1px dotted;
  text-align: center;
}

.new {
  width: 9px;
  color: var(--accent);
}

.gap {
  background: repeating-linear-gradient(135deg, var(--faint) 0 1px, transparent 1px 4px);
}
</style>

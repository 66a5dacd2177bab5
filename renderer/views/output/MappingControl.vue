<script setup lang="ts">
import { describeMapping, type DispatchShape, type ElementMapping } from '@core/trace/invocations';

defineProps<{ shape: DispatchShape }>();
const mapping = defineModel<ElementMapping>({ required: true });

const ORDERS: Record<ElementMapping['order'], string> = {
  global: 'by global id',
  workgroup: 'by workgroup, then index',
  strided: 'strided by the dispatch',
  'per-workgroup': 'a workgroup',
};

function change(part: keyof ElementMapping, { target }: Event): void {
  const field = target as HTMLInputElement;
  const { order, count } = mapping.value;
  if (field.reportValidity())
    mapping.value = { order, count, [part]: part === 'count' ? Number(field.value) : field.value };
}
</script>

<template>
  <div class="mapping">
    <input
      class="field count"
      type="number"
      min="1"
      max="16777216"
      required
      aria-label="Elements each"
      :value="mapping.count"
      @change="change('count', $event)"
    />
    <select class="field" aria-label="Mapping" :value="mapping.order" @change="change('order', $event)">
      <option v-for="(text, order) in ORDERS" :key="order" :value="order">{{ text }}</option>
    </select>
    <span class="muted fill">{{ describeMapping(shape, mapping) }}</span>
  </div>
</template>

<style scoped>
.mapping {
  display: flex;
  gap: 6px;
  align-items: center;
  font-size: 12px;
  line-height: 1.2;
}

.count {
  width: 56px;
}
</style>

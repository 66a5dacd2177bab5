<script setup lang="ts">
import { SUBGROUP_SIZES } from '@core/trace/lane-map';
import { useSession } from '../state/session';
import { describeReferenceSize } from './reference-size';

const session = useSession();
const { preferences } = session;
</script>

<template>
  <select v-if="session.adapter" v-model="preferences.runOn" class="panel" aria-label="Run on">
    <option value="both">Run on it, and compare with the reference</option>
    <option value="gpu">Run on it alone</option>
    <option value="reference">Run on the reference alone</option>
  </select>
  <select
    v-if="session.runOn === 'reference'"
    v-model="preferences.referenceSize"
    class="panel"
    aria-label="Subgroup size of the reference"
  >
    <option v-for="size in [undefined, ...SUBGROUP_SIZES]" :key="size ?? 0" :value="size">
      {{ describeReferenceSize(size) }}
    </option>
  </select>
</template>

<style scoped>
select {
  border: 0;
  field-sizing: content;
}
</style>

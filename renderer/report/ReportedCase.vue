<script setup lang="ts">
import { shallowRef } from 'vue';
import type { CaseResult, RunHeader } from '@core/record/record';
import CaseViews from '../views/CaseViews.vue';
import { selectionIn } from '../views/output/selection';

const props = defineProps<{ header: RunHeader; result: Omit<CaseResult, 'kernel'> }>();
const selection = shallowRef(selectionIn(props.result));
</script>

<template>
  <CaseViews v-model:selection="selection" :header="header" :result="result" />
</template>

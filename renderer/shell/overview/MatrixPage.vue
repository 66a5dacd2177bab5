<script setup lang="ts">
import { computed } from 'vue';
import { matrixOf } from '@core/history/comparison/matrix';
import type { Run } from '@core/history/history';
import { plural } from '@core/wording';
import { useHistory } from '../../state/history';
import MatrixView from '../../views/compare/MatrixView.vue';
import OverviewPage from './OverviewPage.vue';

const props = defineProps<{ runs: Run[] }>();

const history = useHistory();
const matrix = computed(() => matrixOf(props.runs));
</script>

<template>
  <OverviewPage
    heading="Cases by adapter"
    :size="`${plural(runs.length, 'run')} on ${plural(matrix.columns.length, 'adapter')}`"
    detail="The latest run counts, but a failure stays until a run looks for it again. A * was fitted to each adapter."
    has-report
  >
    <MatrixView class="fill" :matrix="matrix" @open="history.openCase($event.run, $event.position)" />
  </OverviewPage>
</template>

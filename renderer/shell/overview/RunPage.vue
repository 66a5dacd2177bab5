<script setup lang="ts">
import { countStandIns, describeStandIns, labelOfRun, type Run } from '@core/history/history';
import { describeShortfall } from '@core/surface/window';
import { countVerdicts } from '@core/verdict';
import { plural } from '@core/wording';
import { useHistory } from '../../state/history';
import { dateAndAdapterOf } from '../../views/moment';
import OverviewViews from '../../views/overview/OverviewViews.vue';
import OverviewPage from './OverviewPage.vue';
import RunProblems from './RunProblems.vue';

defineProps<{ run: Run }>();

const history = useHistory();
</script>

<template>
  <OverviewPage
    :heading="labelOfRun(run)"
    :size="describeShortfall(run.planned, run.cases.length) ?? plural(run.cases.length, 'case')"
    :counts="countVerdicts(run.cases)"
    :detail="[describeStandIns(countStandIns(run.cases)), dateAndAdapterOf(run)].filter(Boolean).join('. ')"
    has-report
  >
    <RunProblems :run="run" />
    <OverviewViews class="fill" :cases="run.cases" @open="history.openCase(run.id, $event)" />
  </OverviewPage>
</template>

<script setup lang="ts">
import type { TrendPoint } from '@core/history/history';
import { countVerdicts } from '@core/verdict';
import { plural } from '@core/wording';
import { useHistory } from '../../state/history';
import { useOverview } from '../../state/overview';
import TrendView from '../../views/compare/TrendView.vue';
import OverviewPage from './OverviewPage.vue';

defineProps<{ caseId: string; points: TrendPoint[] }>();

const history = useHistory();
const overview = useOverview();
</script>

<template>
  <OverviewPage
    :heading="caseId"
    :size="plural(points.length, 'run')"
    :counts="countVerdicts(points)"
    :has-report="points.length > 0"
  >
    <TrendView
      v-if="points.length > 0"
      class="fill"
      :points="points"
      @open="history.openCase($event.run, $event.position)"
      @compare="(before, after) => overview.showComparison(before.run, after.run, after.id)"
    />
    <p v-else class="empty">History has no run of it yet.</p>
  </OverviewPage>
</template>

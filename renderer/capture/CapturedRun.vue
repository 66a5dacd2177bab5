<script setup lang="ts">
// The page of a capture, live or from History. Its tabs are listed in CaptureViews.vue.
import { computed } from 'vue';
import { labelOfRun, type Run } from '@core/history/history';
import { concludeRun, tallyOf } from '@core/surface/window';
import { countVerdicts } from '@core/verdict';
import { formatCount, plural } from '@core/wording';
import OverviewPage from '../shell/overview/OverviewPage.vue';
import { dateAndAdapterOf } from '../views/moment';
import CaptureViews from './CaptureViews.vue';
import { openFirstNan } from './open-dispatch';
import { useRecording } from './recording';

const props = defineProps<{ run: Run }>();

const recording = useRecording();
const size = computed(() => {
  const { cases, capture } = props.run;
  const all = capture?.submitted ?? cases.length;
  return (
    plural(all, 'dispatch', 'dispatches') + (cases.length < all ? `, ${formatCount(cases.length)} kept` : '')
  );
});
const verdict = computed(() =>
  recording.isLive ? undefined : concludeRun(props.run, tallyOf(props.run.cases)).verdict,
);
const hasNan = computed(() => props.run.cases.some(({ dispatch }) => dispatch?.hasNan));
</script>

<template>
  <OverviewPage
    :heading="labelOfRun(run)"
    :verdict="verdict"
    :size="size"
    :counts="countVerdicts(run.cases)"
    :detail="dateAndAdapterOf(run)"
    has-report
  >
    <template #actions>
      <button
        class="button"
        :disabled="!hasNan"
        :title="
          hasNan
            ? 'Open the first dispatch that wrote a NaN or an infinity'
            : 'No kept dispatch wrote a NaN or an infinity'
        "
        @click="openFirstNan(run)"
      >
        First NaN
      </button>
    </template>
    <CaptureViews v-if="recording.isShown" class="fill" />
  </OverviewPage>
</template>

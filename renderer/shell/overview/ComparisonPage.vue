<script setup lang="ts">
import { ArrowLeftRight } from '@lucide/vue';
import { computedAsync } from '@vueuse/core';
import { computed, ref, watch } from 'vue';
import type { FullComparison } from '@core/history/comparison/captures/captures';
import { changedFacts, describeChanges, titleOfComparison } from '@core/history/comparison/runs';
import { listChangedFiles, pairTexts } from '@core/history/comparison/texts';
import { plural } from '@core/wording';
import SourceDiff from '../../editor/SourceDiff.vue';
import { useHistory } from '../../state/history';
import { useOverview } from '../../state/overview';
import { usePrompts } from '../../state/prompts';
import CaptureChanges from '../../views/compare/CaptureChanges.vue';
import ChangeList from '../../views/compare/ChangeList.vue';
import PairViews from '../../views/compare/PairViews.vue';
import FactTable from '../../views/FactTable.vue';
import IconButton from '../../widgets/IconButton.vue';
import MessageText from '../../widgets/MessageText.vue';
import VerdictIcon from '../../widgets/VerdictIcon.vue';
import OverviewPage from './OverviewPage.vue';

/** `caseId` is the one to show first. */
const props = defineProps<{ comparison: FullComparison; caseId?: string }>();

const history = useHistory();
const overview = useOverview();
const selected = ref<string[]>([]);
const current = computed(() => props.comparison.cases.find(({ id }) => id === selected.value[0]));
const lone = computed(() => {
  const { before, after } = current.value ?? {};
  return before && after ? undefined : (after ?? before);
});
const remark = computed(() => {
  const { id, otherId, note } = current.value ?? {};
  return otherId ? `These are two different tests: ${otherId} and ${id}.` : note;
});
const pair = computedAsync(
  async () => {
    const { before, after } = current.value ?? {};
    if (!before || !after) return undefined;
    return Promise.all([before, after].map(({ run, position }) => history.readCase(run, position)));
  },
  undefined,
  { onError: usePrompts().complain },
);
const texts = computed(() => (pair.value ? pairTexts(pair.value[0].result, pair.value[1].result) : []));
const changedFiles = computed(() => listChangedFiles(texts.value));

watch(
  () => props.comparison,
  ({ cases }) =>
    (selected.value = [
      (cases.find(({ id, after }) => props.caseId === (after?.id ?? id)) ?? cases.at(0))?.id ?? '',
    ]),
  { immediate: true },
);
</script>

<template>
  <OverviewPage
    :heading="titleOfComparison(comparison)"
    :size="plural(comparison.regressions, 'regression')"
    :detail="describeChanges(comparison)"
    has-report
  >
    <template #actions>
      <IconButton
        :icon="ArrowLeftRight"
        label="Swap before and after"
        @click="
          overview.showComparison(
            comparison.after.id,
            comparison.before.id,
            current?.before?.id ?? current?.id,
          )
        "
      />
    </template>
    <CaptureChanges
      v-if="comparison.captures"
      class="events rigid ruled-below"
      :comparison="comparison.captures"
    />
    <ChangeList
      v-if="comparison.cases.length > 1"
      v-model:selected="selected"
      class="changes rigid ruled-below"
      :cases="comparison.cases"
    />
    <p v-if="remark" class="remark caution rigid ruled-below" role="note">{{ remark }}</p>
    <p v-if="changedFiles" class="remark muted truncate rigid ruled-below" :title="changedFiles">
      Changed: {{ changedFiles }}
    </p>
    <PairViews v-if="pair" class="fill" :before="pair[0]" :after="pair[1]">
      <template #source><SourceDiff class="fill" :pairs="texts" /></template>
      <template v-if="changedFacts(comparison).length > 0" #machine>
        <FactTable :facts="changedFacts(comparison)" />
      </template>
    </PairViews>
    <div v-else-if="lone" class="empty">
      <p>
        {{
          comparison.captures
            ? 'Only one of the two captures kept this dispatch.'
            : 'Only one of the two runs has this case.'
        }}
      </p>
      <VerdictIcon :verdict="lone.verdict" spelled />
      <p><MessageText :text="lone.summary" /></p>
      <button class="button" @click="history.openCase(lone.run, lone.position)">Open it</button>
    </div>
  </OverviewPage>
</template>

<style scoped>
.events {
  max-height: 25%;
}

.remark {
  margin: 0;
  padding: 5px 10px;
}

.changes {
  height: 22%;
}
</style>

<script setup lang="ts">
// Shows what is wrong with a capture: the run's own problems, each finding once, and what was checked.
import { computed, shallowRef } from 'vue';
import {
  describeChecks,
  describeOmissions,
  describeRunErrors,
  describeSpread,
  groupFindings,
} from '@core/present/dispatches';
import { dispatchesOf } from '@core/present/timeline';
import { describeHostLine } from '@core/problem';
import { isGap } from '@core/record/coverage';
import RunProblems from '../shell/overview/RunProblems.vue';
import RowList from '../widgets/RowList.vue';
import MessageText from '../widgets/MessageText.vue';
import FindingChip from './FindingChip.vue';
import { openEvent, openFinding } from './open-dispatch';
import { useRecording } from './recording';

const recording = useRecording();
const run = computed(() => recording.run!);
const findings = computed(() =>
  groupFindings(dispatchesOf(run.value.cases).map(({ dispatch }) => dispatch)).map((group) => ({
    ...group,
    key: `${group.file} ${group.line} ${group.kind} ${group.resource}`,
  })),
);
/** The run's own findings stand above the list, and may be about a kept dispatch too. */
const hasOwnFindings = computed(() =>
  run.value.capture?.problems?.some((problem) => problem.severity !== 'info' && !isGap(problem)),
);
const selected = shallowRef<string[]>([]);
const errors = computed(() => {
  const { capture, cases } = run.value;
  return capture ? describeRunErrors(capture, cases.length) : [];
});
/** The notes of a program that failed are its error. */
const notes = computed(() => {
  const { capture } = run.value;
  return capture ? describeOmissions(capture.hasFailed ? { ...capture, notes: [] } : capture) : [];
});
const checks = computed(() => (run.value.capture ? describeChecks(run.value.capture) : []));
</script>

<template>
  <div class="column">
    <p v-for="error in errors" :key="error" class="notes error ruled-below" role="alert">
      <b>error:</b> {{ error }}
    </p>
    <RunProblems :run="run" :is-under-way="recording.isLive" :on-show="openEvent" />
    <p v-if="checks.length > 0" class="notes muted ruled-below">{{ checks.join(' ') }}</p>
    <p v-if="notes.length > 0" class="notes ruled-below" role="note">{{ notes.join(' ') }}</p>
    <RowList
      v-if="findings.length > 0"
      v-slot="{ row }"
      v-model:selected="selected"
      class="fill"
      label="Findings"
      :rows="findings"
      :row-height="68"
      @choose="openFinding(run, $event)"
    >
      <div class="finding fill">
        <div class="place row">
          <FindingChip :finding="{ ...row, line: undefined }" />
          <b v-if="row.host" class="mono truncate">{{ describeHostLine(row.host) }}</b>
          <span class="mono truncate">{{ row.file }}{{ row.line ? `:${row.line}` : '' }}</span>
          <span class="muted truncate fill">first in #{{ row.first }}, in {{ describeSpread(row) }}</span>
        </div>
        <div class="message" :title="row.message"><MessageText :text="row.message" /></div>
      </div>
    </RowList>
    <p v-else-if="run.cases.length > 0" class="empty">
      {{ hasOwnFindings ? 'There is no other finding' : 'No kept dispatch has a finding'
      }}{{ recording.isLive ? ' so far' : '' }}. Open a dispatch from the timeline to see its values.
    </p>
  </div>
</template>

<style scoped>
.notes {
  margin: 0;
  padding: 5px 10px;
  overflow-wrap: anywhere;
}

.notes.error {
  background: var(--fail-fill);
  color: var(--text);
}

.finding {
  height: 100%;
  padding-top: 5px;
  border-bottom: 1px solid var(--border);
}

.place {
  gap: 8px;
}

.message {
  display: -webkit-box;
  padding-left: 17px;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
</style>

<script setup lang="ts">
import { BookmarkCheck, ChartLine, FileDown } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { DATA_EXTENSIONS, encodeDataFile } from '@core/data/files';
import { Scalars } from '@core/data/scalars';
import type { BufferRecord } from '@core/record/record';
import { deviceKeyOf } from '@core/surface/window';
import { SetupDraft } from '../setup/setup-draft';
import { useCatalog } from '../state/catalog';
import { keysOf, mismatchSought, perform } from '../state/commands';
import { usePrompts } from '../state/prompts';
import { useRunner } from '../state/runner';
import { useSession } from '../state/session';
import type { Tab } from '../state/tab';
import CaseViews from '../views/CaseViews.vue';
import OutcomesView from '../views/litmus/OutcomesView.vue';
import { dateAndAdapterOf } from '../views/moment';
import TimingView from '../views/timing/TimingView.vue';
import CommandButton from './CommandButton.vue';
import PassStop from './PassStop.vue';
import { describeReferenceSize } from './reference-size';

const props = defineProps<{ tab: Tab }>();

const catalog = useCatalog();
const runner = useRunner();
const session = useSession();
const prompts = usePrompts();
const views = useTemplateRef('views');
const entry = computed(() => catalog.byId.get(props.tab.caseId));
const isRunning = computed(() => runner.activity?.tab === props.tab);
/** The last trace goes out of sight with the debugger, as links no longer keep it in step. */
const result = computed(() => {
  const shown = props.tab.outcome?.result;
  return shown?.traces && !props.tab.debug.logging ? { ...shown, traces: undefined } : shown;
});
/** Says where the result ran if the status bar now says otherwise, and when if it comes from History. */
const provenance = computed(() => {
  if (!props.tab.outcome) return undefined;
  const { header, isRestored, result } = props.tab.outcome;
  if (isRestored) return dateAndAdapterOf(header);
  if (deviceKeyOf(header.adapter.name) !== deviceKeyOf(session.fittedAdapter?.name ?? ''))
    return header.adapter.name;
  const { subgroupSize } = result.kernel.setup;
  // A check tries every size.
  const isAtOneSize = session.device === 'reference' && result.request?.task !== 'check';
  return isAtOneSize && subgroupSize !== session.preferences.referenceSize
    ? describeReferenceSize(subgroupSize)
    : undefined;
});
const live = computed(() => (isRunning.value ? runner.activity?.current : undefined));

mismatchSought.on((step) => views.value?.findMismatch(step));

async function saveBuffer({ name, layout, texture, before, after = before }: BufferRecord): Promise<void> {
  const kind = await prompts.ask(
    `Save ${name}`,
    'As its raw bytes, padding included, or as values.',
    ...DATA_EXTENSIONS.filter((extension) => texture ?? extension !== '.png'),
  );
  if (kind) await session.exportFile(name + kind, encodeDataFile(kind, new Scalars(layout, after)));
}
</script>

<template>
  <section class="column" aria-label="Result" :aria-busy="isRunning">
    <details v-if="entry" class="about rigid ruled-below">
      <summary>
        <b>{{ entry.title }}.</b> {{ entry.checks }}
      </summary>
      <p v-if="tab.outcome?.result.isEdited">This run is of your edit, so it says nothing of the GPU.</p>
      <p v-else><b>A failure means:</b> {{ entry.failureMeans }}</p>
      <p class="mono muted">{{ entry.id }}</p>
    </details>
    <OutcomesView v-if="live?.litmus" class="fill" :litmus="live.litmus" />
    <TimingView v-else-if="live?.timing" class="fill" :result="live" />
    <CaseViews
      v-else-if="tab.outcome && result"
      ref="views"
      :key="tab.id"
      v-model:selection="tab.selection"
      v-model:step="tab.step"
      :lane="tab.debugPosition?.invocation"
      class="fill"
      :header="tab.outcome.header"
      :result="result"
      :setup="tab.outcome.result.kernel.setup"
      :previous="tab.outcome.previous"
      :previous-trace="tab.outcome.previousTrace"
      :previous-profile="tab.outcome.previousProfile"
      :caret="tab.caret"
      :on-find-writer="() => perform('traceWriter')"
      :on-save="saveBuffer"
      :on-export="session.exportFile"
      @go-to="tab.goTo($event)"
      @remap="(buffer, mapping) => SetupDraft.of(tab).set(['buffers', buffer, 'mapping'], mapping)"
    >
      <span v-if="provenance" class="badge muted truncate" :title="provenance" aria-label="Origin">{{
        provenance
      }}</span>
      <span v-if="result.isEdited" class="badge muted">edited copy</span>
      <span v-if="tab.isStale" class="badge muted">edited since</span>
      <span
        v-if="result.traces && tab.outcome.ownProblems"
        class="badge muted"
        title="Go to Write traces the run on show, and adds nothing to History. Run keeps a trace."
        >trace not kept</span
      >
      <PassStop :tab="tab" />
      <CommandButton :icon="ChartLine" command="showTrend" />
      <CommandButton
        v-if="tab.path && tab.outcome.result.output"
        :icon="BookmarkCheck"
        command="keepExpected"
        :disabled="tab.isStale"
      />
      <CommandButton :icon="FileDown" command="exportReport" :disabled="!tab.lastRun" />
    </CaseViews>
    <p v-else-if="isRunning" class="empty">Running…</p>
    <p v-else class="empty">
      Press <kbd>{{ keysOf('run') }}</kbd> to run {{ tab.file + (tab.combination ?? '') }}. Setup shows the
      dispatch and the inputs that it will get.
    </p>
  </section>
</template>

<style scoped>
.about {
  padding: 6px 10px 7px;
}

.about p {
  margin: 4px 0 0;
}
</style>

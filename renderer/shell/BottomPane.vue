<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { conditionsBehind } from '@core/present/conditions';
import { describeEmptyLog } from '@core/present/empty-log';
import { isExplained } from '@core/present/writers';
import { isError } from '@core/problem';
import { formatCount } from '@core/wording';
import { follow, followWriter, trace } from '../state/debugging';
import PrintList from '../debugger/PrintList.vue';
import VariablesPane from '../debugger/VariablesPane.vue';
import WriterList from '../debugger/WriterList.vue';
import { useRunner } from '../state/runner';
import { useSession } from '../state/session';
import type { Tab } from '../state/tab';
import ProblemList from '../views/ProblemList.vue';
import TabStrip from '../widgets/TabStrip.vue';
import RepairButton from './RepairButton.vue';

const props = defineProps<{ tab: Tab }>();

const runner = useRunner();
const { preferences } = useSession();
const chosen = ref<'problems' | 'log' | 'variables' | 'writers'>('problems');
const position = computed(() => props.tab.debugPosition);
const prints = computed(() => props.tab.outcome?.result.prints);
const whyNoLog = computed(() => {
  const { sourceFiles, files, isStale, outcome } = props.tab;
  const sources = Object.fromEntries(sourceFiles.map((name) => [name, files[name].text]));
  return describeEmptyLog(sources, isStale ? undefined : outcome?.result);
});
const writers = computed(() => (props.tab.isStale ? undefined : props.tab.debug.writers));
const setup = computed(() => props.tab.outcome?.result.kernel.setup ?? {});
const counted = (name: string, count = 0): string => (count > 0 ? `${name} ${formatCount(count)}` : name);
const tabs = computed(() => [
  { value: 'problems' as const, text: counted('Problems', props.tab.problems.length) },
  { value: 'log' as const, text: counted('Log', prints.value?.rows.length) },
  { value: 'variables' as const, text: 'Variables' },
  ...(writers.value ? [{ value: 'writers' as const, text: counted('Writers', writers.value.count) }] : []),
]);

// A panel that gains content is shown, and the user's choice then holds until another does.
watch(
  () => {
    if (props.tab.diagnostics.some(isError)) return 'problems';
    if (
      writers.value &&
      (writers.value.count > 1 ||
        writers.value.writes[0].isStray ||
        writers.value.differsElsewhere ||
        !isExplained(writers.value))
    )
      return 'writers';
    const { request, traces } = props.tab.outcome?.result ?? {};
    if (request?.task === 'check' && !traces) return 'problems';
    // While it traces another workgroup, the debugger has a trace and no position.
    return props.tab.tracing && traces ? 'variables' : prints.value?.rows.length ? 'log' : 'problems';
  },
  (newest) => (chosen.value = newest),
  { immediate: true },
);

function traceOnReference(): Promise<void> {
  preferences.runOn = 'reference';
  return trace(props.tab);
}
</script>

<template>
  <section class="column">
    <TabStrip v-model="chosen" label="Messages" :tabs="tabs" />
    <template v-if="chosen === 'variables'">
      <VariablesPane
        v-if="position"
        class="fill"
        :position="position"
        :file="tab.file"
        @move="(row, invocation) => tab.moveTo(row, invocation)"
      />
      <p v-else class="empty">Trace the kernel to see each variable across all lanes.</p>
    </template>
    <template v-else-if="chosen === 'log'">
      <PrintList
        v-if="prints?.rows.length"
        class="fill"
        :prints="prints"
        :conditions="tab.outcome && conditionsBehind(tab.outcome.result)"
        :file="tab.file"
        :setup="setup"
        @follow="follow(tab, $event)"
      />
      <p v-else-if="whyNoLog" class="empty">{{ whyNoLog }}</p>
      <p v-else class="empty">
        Write <code>// @print a, b if condition</code> or <code>// @assert condition</code> between two
        statements, and run.
      </p>
    </template>
    <WriterList
      v-else-if="chosen === 'writers' && writers && tab.outcome"
      class="fill"
      :writers="writers"
      :file="tab.file"
      :result="tab.outcome.result"
      @follow="followWriter(tab, $event)"
    />
    <ProblemList
      v-else-if="tab.problems.length > 0"
      class="fill scroll"
      :problems="tab.problems"
      @follow="follow(tab, $event)"
    >
      <template #actions="{ problem }">
        <RepairButton :tab="tab" :problem="problem" />
        <button
          v-if="
            ['too-large', 'sampled', 'unconfirmed'].includes(problem.kind ?? '') &&
            !tab.outcome?.result.dispatch
          "
          class="button"
          @click="runner.run(tab, { force: true })"
        >
          Check Whole
        </button>
        <button v-if="problem.kind === 'no-binding'" class="button" @click="traceOnReference">
          Use the Reference
        </button>
      </template>
    </ProblemList>
    <p v-else class="empty">None.</p>
  </section>
</template>

<style scoped>
.empty {
  max-width: none;
  margin: 0;
  padding: 4px 10px;
  text-align: left;
}
</style>

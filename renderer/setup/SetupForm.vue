<script setup lang="ts">
import { computed } from 'vue';
import { GENERATOR_NAMES } from '@core/data/generators';
import { DEFAULT_LOOP_LIMIT } from '@core/kernel/setup';
import type { Tab } from '../state/tab';
import ExpectationFields from './ExpectationFields.vue';
import PassFields from './PassFields.vue';
import { provideSetupDraft } from './setup-draft';
import SetupField from './SetupField.vue';
import SetupSection from './SetupSection.vue';

const props = defineProps<{ tab: Tab }>();

const draft = provideSetupDraft(() => props.tab);
const outline = computed(() => props.tab.outline);
const passes = computed(() => draft.count(['passes']));
const planned = computed(() => (passes.value === 0 ? outline.value?.passes.at(0) : undefined));
const bufferNames = computed(() => outline.value?.buffers.map(({ name }) => name) ?? []);

function addPass(): void {
  if (passes.value === 0) draft.set(['passes'], [{}, {}]);
  else draft.set(['passes', passes.value], {});
}

function addExpectation(): void {
  const output = outline.value?.buffers.findLast(({ access }) => access.includes('read_write'));
  draft.set(['expect', draft.count(['expect'])], {
    buffer: output?.name ?? bufferNames.value[0],
    values: [0],
  });
}
</script>

<template>
  <p v-if="!draft.isReadable.value" class="empty">
    The setup is not a valid JSON object. Repair it under JSON.
  </p>
  <p v-else-if="!outline" class="empty">
    The form appears once the kernel compiles and its setup can be read.
  </p>
  <form v-else class="scroll" aria-label="Setup" @submit.prevent>
    <SetupSection title="Dispatch" add-label="Add a pass" @add="addPass">
      <div class="fields">
        <SetupField
          :path="['entry']"
          label="Entry point"
          as="text"
          :choices="outline.entryPoints[tab.file] ?? []"
          :fallback="planned?.entry"
        />
        <SetupField
          :path="['dispatch']"
          label="Workgroups (x, y, z)"
          :fallback="planned?.dispatch.join(', ')"
        />
        <SetupField :path="['repeat']" label="Repeat" fallback="1" />
        <SetupField
          :path="['loopLimit']"
          label="Loop limit"
          :fallback="DEFAULT_LOOP_LIMIT"
          :suggestions="['off']"
        />
      </div>
      <p v-if="planned" class="muted">A workgroup is {{ planned.workgroupSize.join(' × ') }} invocations.</p>
      <PassFields
        v-for="number in passes"
        :key="number"
        :index="number - 1"
        :file="tab.file"
        :outline="outline"
      />
    </SetupSection>

    <SetupSection v-if="outline.overrides.length > 0" title="Overrides">
      <div class="fields">
        <SetupField
          v-for="{ name, type, defaultText } in outline.overrides"
          :key="name"
          :path="['overrides', name]"
          :label="`${name}: ${type}`"
          :fallback="defaultText ?? 'required'"
        />
      </div>
    </SetupSection>

    <SetupSection title="Inputs">
      <p class="muted">
        Such as <code>iota</code>, <code>random:7</code>, <code>1, 2, 3</code>, <code>{"count": 64}</code> or
        <code>@data.bin</code>.
      </p>
      <div
        v-for="{ name, type, access, isRuntimeSized, planned: given } in outline.buffers"
        :key="name"
        class="fields"
      >
        <SetupField
          :path="['buffers', name, 'input']"
          :caption="`${name}: ${type} (${access})`"
          label="Input"
          :of="name"
          :fallback="given?.input ?? (outline.passes.length > 0 ? 'unused' : undefined)"
          :suggestions="GENERATOR_NAMES"
          wide
        />
        <SetupField
          v-if="isRuntimeSized"
          :path="['buffers', name, 'elements']"
          label="Elements"
          :of="name"
          :fallback="given?.elements"
        />
      </div>
    </SetupSection>

    <SetupSection title="Expectations" add-label="Add an expectation" @add="addExpectation">
      <p v-if="draft.count(['expect']) === 0" class="muted">
        None. Add values, or a reduce or scan of an input.
      </p>
      <ExpectationFields
        v-for="number in draft.count(['expect'])"
        :key="number"
        :index="number - 1"
        :buffers="bufferNames"
      />
    </SetupSection>
  </form>
</template>

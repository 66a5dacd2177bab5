<script setup lang="ts">
import {
  ArrowDownToDot,
  ArrowUpFromDot,
  FastForward,
  RedoDot,
  Rewind,
  SlidersHorizontal,
  TextCursor,
  TriangleAlert,
  Undo2,
  UndoDot,
  X,
  CornerLeftUp,
  Flame,
} from '@lucide/vue';
import { computed, ref } from 'vue';
import { describeConditions } from '@core/conditions';
import { type Triple, volume } from '@core/schema';
import { DEFAULT_LOG_BYTES } from '@core/surface/window';
import type { TraceRequest } from '@core/trace/format';
import { nameIndex } from '@core/trace/invocations';
import { formatCount } from '@core/wording';
import type { CommandId } from '@main/api/commands';
import CommandButton from '../shell/CommandButton.vue';
import { useSession } from '../state/session';
import type { Tab } from '../state/tab';
import { invocationOf } from '../views/output/selection';
import IconButton from '../widgets/IconButton.vue';
import { trace } from '../state/debugging';
import NumberField from './NumberField.vue';
import TripPicker from './TripPicker.vue';

const props = defineProps<{ tab: Tab; request: TraceRequest }>();

const MiB = 2 ** 20;
const BUTTONS: [CommandId, typeof X][] = [
  ['continueBack', Rewind],
  ['stepOutBack', CornerLeftUp],
  ['stepIntoBack', Undo2],
  ['stepOverBack', UndoDot],
  ['stepOver', RedoDot],
  ['stepInto', ArrowDownToDot],
  ['stepOut', ArrowUpFromDot],
  ['trace', FastForward],
  ['runToCursor', TextCursor],
  ['runToNaN', TriangleAlert],
];

const { preferences } = useSession();
const showsOptions = ref(false);
const position = computed(() => props.tab.debugPosition);
const passes = computed(() => props.tab.outline?.passes ?? []);
const turns = computed(() => passes.value.at(props.request.pass)?.turns ?? 1);
/** Only the result has the size of an indirect dispatch. */
const ranPasses = computed(() => props.tab.outcome?.result.output?.passes ?? []);
const pass = computed(() => ranPasses.value.at(props.request.pass));
const loop = computed(() => {
  const { timeline, row = 0 } = position.value ?? {};
  return (
    timeline && [...timeline.ancestorsOf(row), row].findLast((at) => timeline.siteAt(at).kind === 'loop')
  );
});
const elsewhere = computed(() => {
  const selected = invocationOf(props.tab.selection, props.tab.outcome?.result.output);
  const isTraced = selected?.workgroup === props.request.workgroup && selected.pass === props.request.pass;
  return isTraced ? undefined : selected;
});

/** A field takes the flat index. In two or three dimensions, other views go by these coordinates. */
function coordinatesText(index: number, extent: Triple | undefined): string {
  const name = nameIndex(index, extent);
  return name === String(index) ? '' : `= ${name}`;
}

function narrow({ target }: Event): unknown {
  const field = target as HTMLInputElement;
  const [first, last = first] = field.value.match(/\d+/g)?.map(Number) ?? [];
  const file = props.tab.sourceFiles.includes(props.tab.shown) ? props.tab.shown : props.tab.file;
  return (
    field.reportValidity() &&
    trace(props.tab, {}, { lines: first === undefined ? undefined : { file, first, last } })
  );
}
</script>

<template>
  <div class="toolbar panel small" role="toolbar" aria-label="Debugger">
    <span
      ><CommandButton
        v-for="[command, icon] in BUTTONS"
        :key="command"
        :icon="icon"
        :command="command"
        :disabled="!position"
    /></span>
    <select
      v-if="passes.length > 1 || request.pass > 0"
      class="field"
      aria-label="Pass"
      :value="request.pass"
      @change="trace(tab, { pass: ($event.target as HTMLSelectElement).selectedIndex })"
    >
      <option v-for="({ label }, index) in passes" :key="index" :value="index">
        Pass {{ index + 1 }}: {{ label }}
      </option>
    </select>
    <NumberField
      v-if="turns > 1 || request.turn > 0"
      label="Turn"
      title="Which dispatch, of a pass that repeats"
      :value="request.turn + 1"
      :min="1"
      :max="turns"
      @pick="trace(tab, { turn: $event - 1 })"
    >
      of {{ formatCount(turns) }}
    </NumberField>
    <NumberField
      label="Workgroup"
      :value="request.workgroup"
      :max="pass && volume(pass.dispatch) - 1"
      @pick="trace(tab, { workgroup: $event })"
      >{{ coordinatesText(request.workgroup, pass?.dispatch) }}</NumberField
    >
    <NumberField
      v-if="position"
      label="Invocation"
      :value="position.invocation"
      :max="position.timeline.lanes.length - 1"
      @pick="tab.selectLane($event)"
      >{{ coordinatesText(position.invocation, pass?.workgroupSize) }}</NumberField
    >
    <TripPicker
      v-if="position && loop !== undefined"
      :position="position"
      :trip-row="loop"
      @move="tab.step = $event"
    />
    <button
      v-if="elsewhere"
      class="button"
      @click="
        trace(tab, { pass: elsewhere.pass, workgroup: elsewhere.workgroup, invocation: elsewhere.localIndex })
      "
    >
      Trace Workgroup {{ nameIndex(elsewhere.workgroup, ranPasses.at(elsewhere.pass)?.dispatch) }}
    </button>
    <button
      v-if="tab.debug.place.conditions"
      class="button"
      aria-pressed="true"
      title="A check or a finding has led here. Click to run as the status bar says again."
      @click="trace(tab, { conditions: undefined })"
    >
      {{ describeConditions(tab.debug.place.conditions) }} <X />
    </button>
    <span class="fill" />
    <span>
      <IconButton
        v-model:pressed="preferences.showsIdleLanes"
        :icon="Flame"
        label="Shade lines by idle lanes"
      />
      <IconButton v-model:pressed="showsOptions" :icon="SlidersHorizontal" label="What is logged" />
      <CommandButton :icon="X" command="stopTracing" />
    </span>
  </div>
  <div v-if="showsOptions" class="toolbar panel small">
    <label
      >Lines
      <input
        class="field"
        placeholder="all"
        pattern="\s*\d+\s*(-\s*\d+\s*)?"
        title="Such as 10-20"
        :value="request.lines && `${request.lines.first}-${request.lines.last}`"
        @change="narrow"
    /></label>
    <NumberField
      label="Log, MiB"
      :value="(request.logBytes ?? DEFAULT_LOG_BYTES) / MiB"
      :min="1"
      :max="1024"
      @pick="trace(tab, {}, { logBytes: $event * MiB })"
    />
    <label
      ><input
        type="checkbox"
        :checked="request.light"
        @change="trace(tab, {}, { light: !request.light || undefined })"
      />Only subgroup operations</label
    >
  </div>
</template>

<style scoped>
.toolbar {
  gap: 5px 12px;
}

.toolbar :deep(label) {
  display: inline-flex;
  gap: 4px;
  align-items: center;
  color: var(--muted);
}

.toolbar :deep(input.field) {
  width: 56px;
  padding-right: 0;
  color: var(--text);
}
</style>

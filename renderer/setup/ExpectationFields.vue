<script setup lang="ts">
import { Trash2 } from '@lucide/vue';
import { computed } from 'vue';
import { foldSchema } from '@core/oracles/fold';
import { OPERATORS } from '@core/oracles/operators';
import IconButton from '../widgets/IconButton.vue';
import { useSetupDraft } from './setup-draft';
import SetupField from './SetupField.vue';

const props = defineProps<{ index: number; buffers: string[] }>();

const FOLDS: string[] = foldSchema.shape.oracle.options;

const draft = useSetupDraft();
const at = (...steps: string[]): (string | number)[] => ['expect', props.index, ...steps];
const of = computed(() => `expectation ${props.index + 1}`);
const oracle = computed(() => (draft.get(at('oracle')) as string | undefined) ?? 'values');
const isFold = computed(() => FOLDS.includes(oracle.value));

/** The two kinds have different settings, so a change of kind starts afresh. */
function chooseOracle({ target }: Event): void {
  const chosen = (target as HTMLSelectElement).value;
  if (isFold.value && FOLDS.includes(chosen)) return draft.set(at('oracle'), chosen);
  const [buffer, tolerance] = [draft.get(at('buffer')), draft.get(at('tolerance'))];
  const source = props.buffers.find((name) => name !== buffer) ?? buffer;
  const settings = chosen === 'values' ? { values: [0] } : { oracle: chosen, of: source };
  draft.set(at(), { buffer, ...settings, tolerance });
}
</script>

<template>
  <div class="fields">
    <SetupField :path="at('buffer')" label="Buffer" :of="of" as="text" :choices="buffers" />
    <select class="field mono" :aria-label="`Oracle of ${of}`" :value="oracle" @change="chooseOracle">
      <option v-for="name in new Set(['values', ...FOLDS, oracle])" :key="name">{{ name }}</option>
    </select>
    <SetupField v-if="oracle === 'values'" :path="at('values')" label="Values" :of="of" wide />
    <template v-else-if="isFold">
      <SetupField :path="at('of')" label="Input" :of="of" as="text" :choices="buffers" />
      <SetupField :path="at('operator')" label="Operator" :of="of" :choices="OPERATORS" fallback="add" />
    </template>
    <span v-else class="fill" />
    <IconButton :icon="Trash2" :label="`Remove ${of}`" @click="draft.set(at(), undefined)" />
  </div>
  <details v-if="oracle === 'values' || isFold">
    <summary class="muted">{{ isFold ? 'Segments and tolerance' : 'Tolerance' }}</summary>
    <div class="fields">
      <template v-if="isFold">
        <SetupField :path="at('segment')" label="Start afresh after" :of="of" fallback="never" />
        <SetupField :path="at('count')" label="Only the first" :of="of" fallback="all" />
      </template>
      <SetupField :path="at('tolerance', 'absolute')" label="Absolute" :of="of" />
      <SetupField :path="at('tolerance', 'relative')" label="Relative" :of="of" />
      <SetupField :path="at('tolerance', 'ulps')" label="ULPs" :of="of" />
    </div>
  </details>
</template>

<script setup lang="ts">
// Shows verdicts with a row for each case and a column for each adapter.
import { computed, ref } from 'vue';
import {
  caveatOfRow,
  describeKernelDifferences,
  type Matrix,
  type MatrixRow,
} from '@core/history/comparison/matrix';
import type { KeptCase } from '@core/history/history';
import { hasWords } from '@core/search';
import { formatCount, formatDuration } from '@core/wording';
import CaseId from '../../widgets/CaseId.vue';
import RowList from '../../widgets/RowList.vue';
import VerdictCounts from '../../widgets/VerdictCounts.vue';
import VerdictIcon from '../../widgets/VerdictIcon.vue';
import { withNeighbours } from '../../widgets/neighbours';

const props = defineProps<{ matrix: Matrix }>();
const emit = defineEmits<{ open: [entry: KeptCase] }>();

const search = ref('');
const onlyDiffering = ref(false);
const selected = ref<string[]>([]);
/** Enter opens the cell in this column of the selected row. */
const column = ref(0);

const rows = computed(() =>
  withNeighbours(
    props.matrix.rows
      .filter(({ id, differs }) => (differs || !onlyDiffering.value) && hasWords(id, search.value))
      .map((row) => ({ ...row, key: row.id })),
  ),
);
const differing = computed(() => props.matrix.rows.filter(({ differs }) => differs).length);
const caveat = computed(() => describeKernelDifferences(props.matrix));

function open({ cells }: MatrixRow): void {
  const cell = cells[column.value] ?? cells.find(Boolean);
  if (cell) emit('open', cell);
}

function move(step: 1 | -1): void {
  column.value = Math.min(Math.max(column.value + step, 0), props.matrix.columns.length - 1);
}
</script>

<template>
  <div class="column" :style="{ '--columns': matrix.columns.length }">
    <div class="toolbar">
      <input
        v-model="search"
        class="field"
        type="search"
        placeholder="Filter cases"
        aria-label="Filter cases"
      />
      <button class="button" :aria-pressed="onlyDiffering" @click="onlyDiffering = !onlyDiffering">
        Where adapters differ ({{ formatCount(differing) }})
      </button>
      <span v-if="caveat" class="caution truncate" :title="caveat">{{ caveat }}</span>
    </div>
    <div class="fill scroll">
      <div class="column sheet">
        <div class="head line">
          <span class="muted">Case</span>
          <div v-for="{ label, counts } in matrix.columns" :key="label" class="adapter">
            <div :title="label">{{ label }}</div>
            <VerdictCounts :counts="counts" />
          </div>
        </div>
        <RowList
          v-slot="{ row }"
          v-model:selected="selected"
          class="fill rows"
          label="Cases by adapter"
          :rows="rows"
          @choose="open"
          @keydown.left.prevent="move(-1)"
          @keydown.right.prevent="move(1)"
        >
          <div class="fill line">
            <span class="name"
              ><CaseId :id="row.id" :neighbour="row.neighbour" /><span
                v-if="caveatOfRow(row)"
                class="badge caution rigid"
                >{{ caveatOfRow(row) }}</span
              ></span
            >
            <span
              v-for="(cell, index) in row.cells"
              :key="index"
              class="cell truncate"
              :class="[cell?.verdict, { cursor: index === column && selected.includes(row.key) }]"
              :title="cell && `${cell.id}\n${cell.summary}`"
              @click="column = index"
            >
              <VerdictIcon :verdict="cell?.verdict" />
              <template v-if="cell?.isStandIn">reference only</template>
              <template v-else-if="cell?.verdict !== 'pass'">{{ cell?.verdict }}</template>
              <span v-else-if="cell.measure?.spread" class="muted">{{
                formatDuration(cell.measure.nanoseconds)
              }}</span>
            </span>
          </div>
        </RowList>
      </div>
    </div>
  </div>
</template>

<style scoped>
.sheet {
  min-width: calc(320px + var(--columns) * 110px);
}

.line {
  display: grid;
  grid-template-columns: minmax(300px, 1fr) repeat(var(--columns), minmax(110px, 170px));
  align-items: center;
}

.name {
  display: flex;
  gap: 8px;
  align-items: center;
  min-width: 0;
}

.head {
  flex: none;
  align-items: end;
  padding: 5px 8px;
  overflow: hidden;
  border-bottom: 1px solid var(--border);
}

.head,
.rows {
  scrollbar-gutter: stable;
}

.adapter,
.cell {
  padding: 0 6px;
}

.adapter > div {
  max-height: 4.35em;
  overflow: hidden;
  font-size: 12px;
  overflow-wrap: anywhere;
}

.cell {
  display: flex;
  gap: 4px;
  align-items: center;
  height: 22px;
  border-radius: 3px;
}

.cell:is(.fail, .error) {
  background: var(--fail-fill);
}

.cell.allowed {
  background: var(--allowed-fill);
}

.cursor {
  box-shadow: inset 0 0 0 1px var(--accent);
}
</style>

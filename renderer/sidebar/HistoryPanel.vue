<script setup lang="ts">
import { Import, Pin } from '@lucide/vue';
import { computed, onActivated } from 'vue';
import { describeStandIns, labelOfRun } from '@core/history/history';
import { untitledWorkOf } from '@core/history/trend';
import { describeShortfall } from '@core/surface/window';
import { isBad, totalOf } from '@core/verdict';
import { formatBytes } from '@core/wording';
import CommandButton from '../shell/CommandButton.vue';
import { useFolders } from '../state/folders';
import { useHistory } from '../state/history';
import { useOverview } from '../state/overview';
import { dateAndAdapterOf } from '../views/moment';
import RowList from '../widgets/RowList.vue';
import VerdictCounts from '../widgets/VerdictCounts.vue';
import VerdictIcon from '../widgets/VerdictIcon.vue';
import ChosenRuns from './ChosenRuns.vue';
import HistoryFilter from './HistoryFilter.vue';

const CAPS = [64, 256, 1024, 2048, 8192, 32_768].map((mebibytes) => mebibytes * 2 ** 20);

const history = useHistory();
const overview = useOverview();
const folders = useFolders();
/** A run holds only a hash of its file's path, so only an open folder can tell where that file is. */
const places = computed(
  () =>
    new Map(
      folders.all.flatMap(({ kernels }) =>
        kernels.map(({ name, identity }) => [identity.local, name.replace(/[^/]*$/, '')]),
      ),
    ),
);
const rows = computed(() =>
  history.runs.map((run) => ({
    ...run,
    key: run.id,
    place: run.title.includes('/') ? undefined : places.value.get(run.file ?? '')?.slice(0, -1),
    kind: untitledWorkOf(run),
    caveat: describeStandIns(run.standIns),
    shortfall: describeShortfall(run.planned, totalOf(run.counts)),
  })),
);
const caps = computed(() =>
  [...new Set([...CAPS, history.status?.capBytes ?? CAPS[0]])].sort((a, b) => a - b),
);

async function onCap({ target }: Event): Promise<void> {
  const select = target as HTMLSelectElement;
  const bytes = Number(select.value);
  // The field shows the new cap only once the store has it, as the user may yet decline.
  select.value = String(history.status?.capBytes);
  await history.setCap(bytes);
}

onActivated(history.refresh);
</script>

<template>
  <div class="column">
    <HistoryFilter v-model="history.filter" :adapters="history.status?.adapters ?? []" />
    <p v-if="rows.length === 0" class="empty">
      {{
        Object.values(history.filter).some(Boolean)
          ? 'No run matches.'
          : 'Every run is kept here, with its source.'
      }}
    </p>
    <RowList
      v-else
      v-slot="{ row }"
      v-model:selected="history.selected"
      class="fill"
      label="Runs"
      multiple
      :rows="rows"
      :row-height="40"
      @choose="overview.showRun($event.id)"
      @keydown.delete="history.chosen.length > 0 && history.askToForget(history.chosen)"
    >
      <VerdictIcon :verdict="row.verdict" :caveat="isBad(row.verdict) ? undefined : row.caveat" />
      <div class="fill" :title="[row.title, row.adapter.name, row.id, row.note].join('\n').trim()">
        <div class="truncate">
          {{ labelOfRun(row) }}
          <small class="muted">{{ [row.kind, row.place].filter(Boolean).join(', ') }}</small>
        </div>
        <div class="truncate muted">
          <small>
            <b v-if="row.shortfall" class="caution">{{ row.shortfall }}.</b>
            <b v-if="row.caveat" class="caution">{{ `${row.caveat}. ` }}</b>
            <b v-if="row.options?.isRerun">Rerun.</b> {{ dateAndAdapterOf(row) }}
          </small>
        </div>
      </div>
      <Pin v-if="row.pinned" class="muted" role="img" aria-label="pinned" />
      <VerdictCounts v-if="totalOf(row.counts) > 1" :counts="row.counts" />
    </RowList>
    <div v-if="history.hasMore" class="toolbar lower">
      <button class="button" @click="history.showMore">Older runs</button>
    </div>
    <ChosenRuns v-if="history.chosen.length > 0" :runs="history.chosen" />
    <div v-if="history.status" class="toolbar lower muted">
      <label
        class="fill truncate"
        title="Past the cap, the oldest runs with no name, note or pin lose their outputs and traces."
      >
        {{ formatBytes(history.status.bytes) }} of
        <select class="field" aria-label="Size cap" :value="history.status.capBytes" @change="onCap">
          <option v-for="bytes in caps" :key="bytes" :value="bytes">{{ formatBytes(bytes) }}</option>
        </select>
      </label>
      <CommandButton :icon="Import" command="importRuns" />
    </div>
  </div>
</template>

<style scoped>
.lower {
  border-top: 1px solid var(--border);
  border-bottom: 0;
}
</style>

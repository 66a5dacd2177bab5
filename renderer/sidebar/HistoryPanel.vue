<script setup lang="ts">
import { FileDown, Trash2 } from '@lucide/vue';
import { useEventListener } from '@vueuse/core';
import { computed, onActivated, ref } from 'vue';
import { useHistory } from '../state/history';
import { useOverview } from '../state/overview';
import { formatMoment } from '../views/moment';
import IconButton from '../widgets/IconButton.vue';
import RowList from '../widgets/RowList.vue';
import VerdictCounts from '../widgets/VerdictCounts.vue';
import VerdictMark from '../widgets/VerdictMark.vue';

const [history, overview] = [useHistory(), useOverview()];
const selected = ref<string[]>([]);
const rows = computed(() => history.runs.map((run) => ({ ...run, key: run.id })));
const chosen = computed(() => history.runs.find(({ id }) => id === selected.value[0]));

// The command line writes to the same store.
onActivated(history.refresh);
useEventListener('focus', history.refresh);
</script>

<template>
  <div class="column">
    <div class="toolbar">
      <span class="muted fill">Newest first</span>
      <IconButton
        :icon="FileDown"
        label="Export the selected run"
        :disabled="!chosen"
        @click="chosen && history.exportReport(chosen)"
      />
      <IconButton
        :icon="Trash2"
        label="Delete the selected run"
        :disabled="!chosen"
        @click="chosen && history.askToForget(chosen)"
      />
    </div>
    <p v-if="rows.length === 0" class="empty">Every run is kept here, with its source.</p>
    <RowList
      v-else
      v-slot="{ row }"
      v-model:selected="selected"
      class="fill"
      label="Runs"
      :rows="rows"
      :row-height="40"
      @choose="overview.showRun($event.id)"
    >
      <VerdictMark :verdict="row.verdict" />
      <div class="fill" :title="`${row.title}\n${row.adapter.name}\n${row.id}`">
        <div class="truncate">{{ row.title }}</div>
        <div class="truncate muted">
          <small>{{ formatMoment(row.createdAt) }} · {{ row.adapter.name }}</small>
        </div>
      </div>
      <VerdictCounts v-if="Object.values(row.counts).reduce((a, b) => a + b, 0) > 1" :counts="row.counts" />
    </RowList>
    <div v-if="history.hasMore" class="toolbar">
      <button class="button" @click="history.showMore">Older runs</button>
    </div>
  </div>
</template>

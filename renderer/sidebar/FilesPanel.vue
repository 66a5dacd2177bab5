<script setup lang="ts">
import { FilePlus, FolderOpen, FolderTree } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useFolders } from '../state/folders';
import { chooseAndOpen, openPath, openScratch } from '../state/open-files';
import { useSession } from '../state/session';
import RowList from '../widgets/RowList.vue';

const [session, folders] = [useSession(), useFolders()];
const selected = ref<string[]>([]);
const rows = computed(() =>
  session.recent.map((path) => {
    const nameStart = path.search(/[^\\/]*$/);
    return { key: path, name: path.slice(nameStart), folder: path.slice(0, nameStart) };
  }),
);
</script>

<template>
  <div class="column">
    <div class="toolbar">
      <button class="button" @click="chooseAndOpen"><FolderOpen /> Open…</button>
      <button class="button" @click="folders.chooseAndOpen"><FolderTree /> Folder…</button>
      <button class="button" @click="openScratch()"><FilePlus /> New</button>
    </div>
    <p v-if="rows.length === 0" class="empty">
      Open a .wgsl file, or drop one on the window. It is then listed here.
    </p>
    <RowList
      v-else
      v-slot="{ row }"
      v-model:selected="selected"
      class="fill"
      label="Recent files"
      :rows="rows"
      :row-height="40"
      @choose="openPath($event.key)"
    >
      <div class="fill" :title="row.key">
        <div class="truncate">{{ row.name }}</div>
        <div class="truncate muted">
          <small>{{ row.folder }}</small>
        </div>
      </div>
    </RowList>
  </div>
</template>

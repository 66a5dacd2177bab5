<script setup lang="ts" generic="Item extends Row">
// Shows a list or tree of any length, and renders only the rows in view.
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { useVirtualList } from '@vueuse/core';
import { computed, toRaw, useId, watch } from 'vue';
import type { Row } from './row';

const props = withDefaults(
  defineProps<{ label: string; rows: Item[]; rowHeight?: number; multiple?: boolean }>(),
  { rowHeight: 24 },
);
const emit = defineEmits<{ choose: [row: Item]; toggle: [row: Item] }>();
/** The model holds the keys of the selected rows. The last has the cursor. */
const selected = defineModel<string[]>('selected', { default: () => [] });
defineSlots<{ default(props: { row: Item }): unknown }>();

const id = useId();
const { list, containerProps, wrapperProps } = useVirtualList(
  computed(() => props.rows),
  { itemHeight: props.rowHeight, overscan: 8 },
);
/** The virtual list wraps its rows in proxies, which must not reach the slot or the events. */
const visible = computed(() => list.value.map(({ data, index }) => ({ row: toRaw(data), index })));
const cursor = computed(() => props.rows.findIndex(({ key }) => key === selected.value.at(-1)));

function onClick(row: Item, index: number, { ctrlKey, metaKey, shiftKey }: MouseEvent): void {
  const others = selected.value.filter((key) => key !== row.key);
  if (props.multiple && (ctrlKey || metaKey)) {
    selected.value = others.length < selected.value.length ? others : [...others, row.key];
  } else if (props.multiple && shiftKey && cursor.value >= 0) {
    const between = props.rows.slice(Math.min(index, cursor.value), Math.max(index, cursor.value) + 1);
    selected.value = [...between.map(({ key }) => key).filter((key) => key !== row.key), row.key];
  } else {
    selected.value = [row.key];
    emit('choose', row);
  }
}

/** It is undefined for an open row, which the left arrow closes first, and for one at the top level. */
function parentOf(index: number): number | undefined {
  if (index < 0) return undefined;
  const { depth = 0, isOpen } = props.rows[index];
  const parent = props.rows.findLastIndex((row, at) => at < index && (row.depth ?? 0) < depth);
  return isOpen || parent < 0 ? undefined : parent;
}

function onKey(event: KeyboardEvent): void {
  const { rows, rowHeight } = props;
  const at = cursor.value;
  const page = Math.floor((event.currentTarget as Element).clientHeight / rowHeight);
  const targets: Record<string, number | undefined> = {
    ArrowUp: at - 1,
    ArrowDown: at + 1,
    PageUp: at - page,
    PageDown: at + page,
    Home: 0,
    End: rows.length,
    ArrowLeft: event.key === 'ArrowLeft' ? parentOf(at) : undefined,
  };
  const target = targets[event.key];
  const row = at < 0 ? undefined : rows[at];
  if (event.target !== event.currentTarget || rows.length === 0) return;
  if (target !== undefined) {
    const { key } = rows[Math.min(Math.max(target, 0), rows.length - 1)];
    const kept = props.multiple && event.shiftKey ? selected.value.filter((other) => other !== key) : [];
    selected.value = [...kept, key];
  } else if (row && event.key === 'Enter') emit('choose', row);
  else if (row?.isOpen !== undefined && event.key === (row.isOpen ? 'ArrowLeft' : 'ArrowRight'))
    emit('toggle', row);
  else return;
  event.preventDefault();
}

function showCursor(): void {
  const box = containerProps.ref.value;
  const top = cursor.value * props.rowHeight;
  if (box && top >= 0)
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + props.rowHeight - box.clientHeight));
}

// The virtual list keeps its offset when rows go, and past the last of them it would show nothing.
watch(
  () => props.rows.length,
  (count) => {
    const box = containerProps.ref.value;
    if (!box) return;
    box.scrollTop = Math.min(box.scrollTop, Math.max(count * props.rowHeight - box.clientHeight, 0));
    containerProps.onScroll();
  },
);

// The rows may have changed with the selection, and the list has to have its new height first.
watch([() => selected.value.at(-1), containerProps.ref], showCursor, { flush: 'post' });
defineExpose({ showCursor });
</script>

<template>
  <div
    v-bind="containerProps"
    class="list"
    role="tree"
    tabindex="0"
    :aria-label="label"
    :aria-multiselectable="multiple"
    :aria-activedescendant="cursor < 0 ? undefined : `${id}-${cursor}`"
    @keydown="onKey"
  >
    <div v-bind="wrapperProps">
      <div
        v-for="{ row, index } in visible"
        :id="`${id}-${index}`"
        :key="row.key"
        role="treeitem"
        :aria-level="(row.depth ?? 0) + 1"
        :aria-expanded="row.isOpen"
        :aria-selected="selected.includes(row.key)"
        :style="{ height: `${rowHeight}px`, paddingLeft: `${8 + 12 * (row.depth ?? 0)}px` }"
        @click="onClick(row, index, $event)"
      >
        <component
          :is="row.isOpen ? ChevronDown : ChevronRight"
          v-if="row.isOpen !== undefined"
          class="muted"
          @click.stop="emit('toggle', row)"
        />
        <slot :row="row" />
      </div>
    </div>
  </div>
</template>

<style scoped>
.list {
  outline-width: 1px;
  outline-offset: -1px;
}

[role='treeitem'] {
  display: flex;
  gap: 5px;
  align-items: center;
  padding-right: 8px;
  cursor: pointer;
  user-select: none;
}

[role='treeitem']:hover {
  background: var(--raised);
}

[role='treeitem'][aria-selected='true'] {
  background: var(--selected);
}
</style>

<script setup lang="ts">
// A canvas the size of its viewport scrolls over any number of equal lines. Browsers cap an element's height, so
// the position is kept here, in lines, and the scrollbar only mirrors it.
import { useDevicePixelRatio, useElementSize } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch, watchPostEffect } from 'vue';
import { palette } from '../../styles/theme';
import { contextOf } from '../canvas-context';
import { FONT_PIXELS, HEADER_LINES, LINE_HEIGHT, type Viewport } from './viewport';

const props = defineProps<{
  lines: number;
  contentWidth: number;
  paint: (context: CanvasRenderingContext2D, viewport: Viewport) => void;
}>();
/** `x` is within the content, scrolled or not. */
type Pointing = [line: number, x: number, event: MouseEvent];
const emit = defineEmits<{ resize: [width: number]; point: Pointing; hover: Pointing }>();

const MOST_SCROLL_PIXELS = 4_000_000;

const scroller = useTemplateRef('scroller');
const canvas = useTemplateRef('canvas');
const { width, height } = useElementSize(scroller);
const { pixelRatio } = useDevicePixelRatio();
const wantedTop = ref(0);
const left = ref(0);
let mirroredScrollTop = 0;

const visibleLines = computed(() => Math.max(height.value / LINE_HEIGHT - HEADER_LINES, 1));
const lastTop = computed(() => Math.max(props.lines - visibleLines.value, 0));
const top = computed(() => Math.min(Math.max(wantedTop.value, 0), lastTop.value));
const scrollRange = computed(() => Math.min(lastTop.value * LINE_HEIGHT, MOST_SCROLL_PIXELS));

watch(width, (value) => emit('resize', value));

watchPostEffect(() => {
  const scrollTop = (top.value / lastTop.value || 0) * scrollRange.value;
  if (!scroller.value) return;
  if (Math.abs(scroller.value.scrollTop - scrollTop) >= 1) scroller.value.scrollTop = scrollTop;
  mirroredScrollTop = scroller.value.scrollTop;
});

watchPostEffect(() => {
  const context = contextOf(canvas.value);
  if (!context || width.value === 0) return;
  const [columns, rows] = [width.value, height.value].map((size) => Math.round(size * pixelRatio.value));
  if (context.canvas.width !== columns || context.canvas.height !== rows) {
    Object.assign(context.canvas, { width: columns, height: rows });
  }
  context.reset();
  // This turns ligatures off, so that code reads as it does in the editor.
  context.textRendering = 'optimizeSpeed';
  context.font = `${FONT_PIXELS}px ${palette.value.mono}`;
  context.textBaseline = 'middle';
  context.scale(pixelRatio.value, pixelRatio.value);
  props.paint(context, { top: top.value, left: left.value, width: width.value, height: height.value });
});

function onScroll({ target }: Event): void {
  const { scrollTop, scrollLeft } = target as HTMLElement;
  left.value = scrollLeft;
  if (scrollTop !== mirroredScrollTop) wantedTop.value = (scrollTop / scrollRange.value || 0) * lastTop.value;
}

/** Past the cap a pixel of the scrollbar is many lines, so the wheel must not go through it. */
function onWheel(event: WheelEvent): void {
  if (scrollRange.value < MOST_SCROLL_PIXELS || event.shiftKey || event.ctrlKey) return;
  event.preventDefault();
  wantedTop.value = top.value + event.deltaY / LINE_HEIGHT;
  scroller.value?.scrollBy(event.deltaX, 0);
}

function onPointer(event: MouseEvent): void {
  const row = event.offsetY / LINE_HEIGHT - HEADER_LINES;
  const pointing: Pointing = [Math.floor(top.value + row), left.value + event.offsetX, event];
  if (row >= 0 && event.type === 'mousemove') emit('hover', ...pointing);
  else if (row >= 0) emit('point', ...pointing);
}

/** Scrolls as little as it takes, or after a jump, so that the line has its neighbours around it. */
function reveal(line = Math.ceil(top.value), x = left.value, cellWidth = 0): void {
  const above = top.value - line;
  const below = line + 1 - top.value - visibleLines.value;
  if (Math.max(above, below) > 3) wantedTop.value = Math.round(line - visibleLines.value / 3);
  else if (above > 0) wantedTop.value = line <= 1 ? 0 : line;
  else if (below > 0) wantedTop.value = top.value + below;
  if (x < left.value || x + cellWidth > left.value + width.value)
    scroller.value?.scrollTo({ left: x + (cellWidth - width.value) / 2 });
}

defineExpose({ reveal, visibleLines, focus: (): void => scroller.value?.focus() });
</script>

<template>
  <div ref="scroller" class="scroller scroll" tabindex="0" @scroll="onScroll" @wheel="onWheel">
    <div :style="{ height: `${height + scrollRange}px`, width: `${Math.max(contentWidth, width)}px` }">
      <canvas
        ref="canvas"
        class="block"
        :style="{ width: `${width}px`, height: `${height}px` }"
        @mousedown="onPointer"
        @mousemove="onPointer"
      />
    </div>
  </div>
</template>

<style scoped>
.scroller {
  /* With `scrollbar-gutter` and no scrollbar in it, Chromium stops short of the right edge by the gutter's width. */
  overflow-y: scroll;
  contain: strict;
  outline-offset: -1px;
  outline-width: 1px;
}

canvas {
  position: sticky;
  top: 0;
  left: 0;
}
</style>

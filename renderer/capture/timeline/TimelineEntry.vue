<script setup lang="ts">
// One row of a timeline. In a narrow pane, the detail gives way first, then the findings' names, and then the host line.
import {
  ArrowDownToLine,
  ArrowRightLeft,
  ArrowUpFromLine,
  Ban,
  CircleDashed,
  Ellipsis,
  Eraser,
  Image,
  Minus,
  Plus,
  ScanLine,
  Send,
} from '@lucide/vue';
import { computed } from 'vue';
import type { Timeline } from '@core/present/timeline';
import type { TimelineRow } from '@core/present/timeline-rows';
import { describeNode, describeTimeOf, FATES } from '@core/present/timeline-words';
import { describeHostLine } from '@core/problem';
import VerdictIcon from '../../widgets/VerdictIcon.vue';
import FindingChip from '../FindingChip.vue';

const ICONS = {
  frame: Ellipsis,
  create: Plus,
  destroy: Minus,
  upload: ArrowUpFromLine,
  read: ArrowDownToLine,
  copy: ArrowRightLeft,
  clear: Eraser,
  submit: Send,
  render: Image,
  other: Ellipsis,
  dispatch: CircleDashed,
  refused: Ban,
  screened: ScanLine,
  'not kept': CircleDashed,
};

const props = defineProps<{ timeline: Timeline; row: TimelineRow; isTimed: boolean; isInEditor?: boolean }>();

const node = computed(() => props.row.node);
const leaf = computed(() => (node.value.kind === 'event' ? node.value : undefined));
const words = computed(() => describeNode(props.timeline, node.value));
const verdict = computed(() => leaf.value?.kept?.verdict);
/** An open scope leaves its marks to its rows, and an open frame the names of its findings. */
const trouble = computed(() =>
  props.row.isOpen && node.value.kind === 'scope' ? undefined : node.value.trouble,
);
const findings = computed(() => (props.row.isOpen ? [] : (trouble.value?.findings ?? [])));
const title = computed(() => {
  const { verb, name, detail, fate } = words.value;
  const kinds = node.value.trouble?.findings.map(({ kind }) => kind) ?? [];
  const lines = [`${verb} ${name}`.trim(), detail, fate && FATES[fate], leaf.value?.kept?.summary];
  return [...lines, [...new Set(kinds)].join(', ')].filter(Boolean).join('\n');
});
</script>

<template>
  <VerdictIcon v-if="verdict" :verdict="verdict" />
  <component
    :is="ICONS[words.fate ?? leaf.event.kind]"
    v-else-if="leaf?.event"
    :class="words.fate === 'refused' ? 'danger' : 'faint'"
  />
  <span class="what fill" :class="[node.kind, { opened: isInEditor }]" :title="title">
    <span class="name truncate">
      <span v-if="words.verb" class="muted">{{ `${words.verb} ` }}</span>{{ words.name }}
    </span>
    <VerdictIcon v-if="!leaf && findings.length === 0 && trouble?.verdict" :verdict="trouble.verdict" />
    <span v-if="trouble?.hasNan" class="badge danger rigid">NaN/Inf</span>
    <FindingChip v-if="findings.length > 0" class="small" :finding="findings[0]" />
    <span v-if="findings.length > 1" class="muted small rigid">+{{ findings.length - 1 }}</span>
    <span
      v-if="words.fate && findings.length === 0"
      class="small rigid"
      :class="words.fate === 'refused' ? 'danger' : 'muted'"
    >
      <i>{{ words.fate }}</i>
    </span>
    <i v-if="words.caveat" class="caution small rigid">{{ words.caveat }}</i>
    <span class="detail muted small truncate">{{ words.detail }}</span>
  </span>
  <span v-if="words.host" class="host mono muted" :title="describeHostLine(words.host)">
    <span class="truncate">{{ words.host.file.replace(/.*\//, '') }}</span>:{{ words.host.line }}
  </span>
  <span
    v-if="isTimed"
    class="time small rigid"
    :title="node.kind === 'fold' ? 'The mean of these' : undefined"
    :style="{ '--share': `${100 * row.share}%` }"
  >
    {{ describeTimeOf(node) }}
  </span>
</template>

<style scoped>
.faint {
  color: var(--faint);
}

.what {
  display: flex;
  gap: 6px;
  align-items: center;
  overflow: hidden;
  white-space: nowrap;
}

.what.frame .name,
.what.opened .name {
  font-weight: 600;
}

.what.fold .name {
  color: var(--muted);
  font-weight: 600;
}

.name {
  min-width: 4ch;
}

.detail {
  flex: 1 1 0;
}

.badge {
  padding: 0 4px;
  font-size: 10px;
  line-height: 14px;
}

.what > .chip {
  flex: 0 1000 auto;
  min-width: 14px;
  margin: 0;
  overflow: hidden;
}

.host {
  display: flex;
  flex: none;
  max-width: 28cqw;
  font-size: 11px;
}

.time {
  min-width: 58px;
  height: 18px;
  padding-right: 3px;
  background: linear-gradient(
    to left,
    color-mix(in srgb, var(--accent) 24%, transparent) var(--share),
    transparent 0
  );
  font-variant-numeric: tabular-nums;
  text-align: right;
  white-space: nowrap;
}

@container (width < 280px) {
  .host {
    display: none;
  }
}
</style>

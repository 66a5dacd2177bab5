// Shows a trace in the editor: the current line, the selected lane's values, idle lanes, and breakpoints.
import { editor, Range } from 'monaco-editor/editor';
import { computed, type ComputedRef, type Ref, shallowRef, watch, watchPostEffect } from 'vue';
import { linesOf, rowNear } from '@core/present/trace-lines';
import { describeValues } from '@core/trace/value-text';
import type { DebugPosition } from '../state/debugger';
import { toggleBreakpoint } from '../state/debugging';
import { useSession } from '../state/session';
import type { Tab } from '../state/tab';

type Decoration = editor.IModelDeltaDecoration;

/** Lines on which at least this share of lanes sit idle are shaded, in two strengths. */
const IDLE_SHARES = [0.5, 0.8];

export interface ShownTrace extends DebugPosition {
  /** Maps each line to its execution that is most relevant to the current step. */
  rows: Map<number, { row: number; idleShare: number }>;
}

/** No trace is shown once the text has changed, as its lines are then no longer those of the trace. */
export function useShownTrace(tab: () => Tab): ComputedRef<ShownTrace | undefined> {
  const position = computed(() => (tab().hasChangedSinceRun(tab().shown) ? undefined : tab().debugPosition));
  const timeline = computed(() => position.value?.timeline);
  const lines = computed(() => timeline.value && linesOf(timeline.value, tab().shown));
  return computed(() => {
    const at = position.value;
    if (!at || !lines.value?.size) return undefined;
    const rows = [...lines.value].flatMap(([line, traced]) => {
      const row = rowNear(at.timeline, traced, at.row);
      return row === undefined ? [] : [[line, { row, idleShare: traced.idleShare ?? 0 }] as const];
    });
    const { place } = at.timeline.siteAt(at.row);
    const shown = new Map(rows);
    // If the current line has several statements, the current one is shown.
    if (place?.file === tab().shown)
      shown.set(place.line, { idleShare: 0, ...shown.get(place.line), row: at.row });
    return { ...at, rows: shown };
  });
}

/** The editor takes another file's model at a time of its own, and drops all decorations when it does. */
function useModel(view: editor.IStandaloneCodeEditor): Ref<editor.ITextModel | null> {
  const model = shallowRef(view.getModel());
  view.onDidChangeModel(() => (model.value = view.getModel()));
  return model;
}

export function decorateTrace(
  view: editor.IStandaloneCodeEditor,
  tab: () => Tab,
  shown: ComputedRef<ShownTrace | undefined>,
): void {
  const { preferences } = useSession();
  const decorations = view.createDecorationsCollection();
  const shownModel = useModel(view);
  watchPostEffect(() => {
    const trace = shown.value;
    const model = shownModel.value;
    decorations.set(trace && model ? decorationsOf(trace, model, preferences.showsIdleLanes) : []);
  });

  const place = computed(() => {
    const { timeline, row = 0 } = tab().debugPosition ?? {};
    return timeline?.siteAt(row).place;
  });
  watch(place, (to) => to && Object.hasOwn(tab().files, to.file) && (tab().shown = to.file));
  watch(
    [place, shownModel],
    ([to]) => {
      if (to?.file !== tab().shown) return;
      // The debugger's bar may have just opened, and the editor would learn its new height only later.
      view.layout();
      view.revealLineInCenterIfOutsideViewport(to.line);
    },
    { flush: 'post' },
  );
}

function decorationsOf(
  { timeline, row: present, invocation, rows }: ShownTrace,
  model: editor.ITextModel,
  showsIdleLanes: boolean,
): Decoration[] {
  return [...rows].flatMap(([line, { row, idleShare }]): Decoration[] => {
    if (line > model.getLineCount()) return [];
    const end = new Range(line, model.getLineMaxColumn(line), line, model.getLineMaxColumn(line));
    const strength = showsIdleLanes ? IDLE_SHARES.filter((share) => idleShare >= share).length : 0;
    const className = row === present ? 'present-line' : strength > 0 ? `idle-line-${strength}` : undefined;
    const idle = strength > 0 ? `${Math.round(100 * idleShare)}% idle` : '';
    const content = [describeValues(timeline.trace, timeline.valuesAt(row, invocation)), idle]
      .filter(Boolean)
      .join(' · ');
    const after = {
      content: `  ${content}`,
      inlineClassName: row > present ? 'lane-value later' : 'lane-value',
      cursorStops: editor.InjectedTextCursorStops.Left,
    };
    return [
      { range: end, options: { isWholeLine: true, className } },
      { range: end, options: { showIfCollapsed: true, after: content ? after : undefined } },
    ];
  });
}

/** A click in the gutter sets a breakpoint, and with Shift, starts a print. */
export function manageGutter(view: editor.IStandaloneCodeEditor, tab: () => Tab): void {
  const breakpoints = view.createDecorationsCollection();
  const options = {
    glyphMarginClassName: 'breakpoint',
    stickiness: editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
  };
  watchPostEffect(() => {
    // Monaco moves the glyphs when the text changes, and not always to where they belong.
    const { breakpoints: lines } = tab().files[tab().shown].state;
    breakpoints.set((lines ?? []).map((line) => ({ range: new Range(line, 1, line, 1), options })));
  });

  view.onMouseDown(({ target: { type, position }, event }) => {
    if (
      type !== editor.MouseTargetType.GUTTER_GLYPH_MARGIN ||
      !position ||
      !event.leftButton ||
      tab().shown === tab().setupFile
    )
      return;
    if (event.shiftKey) insertComment(view, 'print', position.lineNumber);
    else toggleBreakpoint(tab(), { file: tab().shown, line: position.lineNumber });
  });
  for (const [kind, label] of [
    ['print', 'Print Before This Line'],
    ['assert', 'Assert Before This Line'],
  ]) {
    const run = (): void => insertComment(view, kind, view.getPosition()?.lineNumber ?? 1);
    view.addAction({
      id: `lanescope.${kind}`,
      label,
      contextMenuGroupId: '0_debug',
      precondition: 'editorLangId == wgsl',
      run,
    });
  }
}

function insertComment(view: editor.IStandaloneCodeEditor, kind: string, line: number): void {
  const [indent] = /^\s*/.exec(view.getModel()?.getLineContent(line) ?? '') ?? [''];
  const text = `${indent}// @${kind} `;
  view.executeEdits('lanescope', [{ range: new Range(line, 1, line, 1), text: `${text}\n` }]);
  view.setPosition({ lineNumber: line, column: text.length + 1 });
  view.focus();
}

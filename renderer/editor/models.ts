// Keeps a Monaco model for each file of a tab that has been shown. The file holds the text, and the model its undo stack.
import { editor, MarkerSeverity, Range, Uri } from 'monaco-editor/editor';
import { effectScope, watch } from 'vue';
import type { Place, Problem } from '@core/problem';
import type { Tab } from '../state/tab';
import { useTabs } from '../state/tabs';
import { WGSL } from './wgsl-language';

const SEVERITIES = {
  error: MarkerSeverity.Error,
  warning: MarkerSeverity.Warning,
  info: MarkerSeverity.Info,
};

/** Keystrokes in a field are undone together, up to a pause of this length. */
const UNDO_PAUSE_MILLISECONDS = 1000;

const documents = new WeakMap<editor.ITextModel, { tab: Tab; name: string }>();

export function documentOf(model: editor.ITextModel): { tab: Tab; name: string } {
  const document = documents.get(model);
  if (!document) throw new Error(`No tab holds ${model.uri.path}`);
  return document;
}

export function modelOf(tab: Tab, name: string): editor.ITextModel {
  const uri = Uri.from({ scheme: 'kernel', authority: tab.id, path: `/${name}` });
  return editor.getModel(uri) ?? createModel(tab, name, uri);
}

/** The range goes by line and column, since a model normalizes mixed line ends and so shifts offsets. */
export function rangeOf(model: editor.ITextModel, { line, column, length }: Place): Range {
  const start = { lineNumber: line, column };
  return Range.fromPositions(start, model.modifyPosition(start, length));
}

function createModel(tab: Tab, name: string, uri: Uri): editor.ITextModel {
  let { text } = tab.files[name];
  const model = editor.createModel(text, name === tab.setupFile ? 'json' : WGSL, uri);
  model.detectIndentation(true, 2);
  documents.set(model, { tab, name });

  let isFollowingTab = false;
  model.onDidChangeContent(() => {
    if (!isFollowingTab) tab.files[name].edit((text = model.getValue()));
  });

  const continuesTyping = typingTracker(model);
  const scope = effectScope(true);
  scope.run(() => {
    watch(
      () => (useTabs().all.includes(tab) ? tab.files[name]?.text : undefined),
      (changed) => {
        if (changed === undefined) return (scope.stop(), model.dispose());
        if (changed === text) return;
        isFollowingTab = true;
        replaceText(model, (text = changed), continuesTyping());
        isFollowingTab = false;
      },
    );
    watch(
      () => tab.problems,
      (problems) => setMarkers(model, name, problems),
      { immediate: true },
    );
  });
  return model;
}

/** Gives a function that tells whether a change follows closely on the last, from the same field of the setup form. */
function typingTracker(model: editor.ITextModel): () => boolean {
  let last: { field: Element | null; time: number } | undefined;
  let next: typeof last;
  // Any other change, such as an undo, has no `next`, and so ends the run of keystrokes.
  model.onDidChangeContent(() => {
    last = next;
    next = undefined;
  });
  return () => {
    next = { field: document.activeElement, time: performance.now() };
    const isSameField = next.field instanceof HTMLInputElement && next.field === last?.field;
    return isSameField && next.time - (last?.time ?? 0) < UNDO_PAUSE_MILLISECONDS;
  };
}

/** The text is replaced by an edit, so that it can be undone, alone or with the last one. */
function replaceText(model: editor.ITextModel, text: string, joinsLast: boolean): void {
  if (joinsLast) model.popStackElement();
  else model.pushStackElement();
  model.pushEOL(text.includes('\r\n') ? editor.EndOfLineSequence.CRLF : editor.EndOfLineSequence.LF);
  model.pushEditOperations(
    null,
    [{ range: model.getFullModelRange(), text, forceMoveMarkers: false }],
    () => null,
  );
  model.pushStackElement();
}

function setMarkers(model: editor.ITextModel, file: string, problems: Problem[]): void {
  const markers = problems.flatMap(({ severity, place, message, repair, related = [] }) =>
    [{ place, message: repair ? `${message}\n${repair}` : message }, ...related].flatMap((part) =>
      part.place?.file === file
        ? [{ ...rangeOf(model, part.place), severity: SEVERITIES[severity], message: part.message }]
        : [],
    ),
  );
  editor.setModelMarkers(model, 'lanescope', markers);
}

import { editor } from 'monaco-editor/editor';

const MONACO_ACTIONS = { undo: 'undo', redo: 'redo', selectAll: 'editor.action.selectAll' };

/** Monaco keeps its own text and history, which the browser's commands do not reach. */
export function editFocused(action: keyof typeof MONACO_ACTIONS): void {
  const focused = editor.getEditors().find((view) => view.hasTextFocus());
  if (focused) focused.trigger('menu', MONACO_ACTIONS[action], undefined);
  else document.execCommand(action);
}

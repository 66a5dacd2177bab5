// The setup's text as the form sees it. Edits keep the rest of the file as the user wrote it.
import { computed, type ComputedRef, inject, type InjectionKey, provide } from 'vue';
import { JsonDocument } from '@core/data/json';
import { BLANK_SETUP, withSetting } from '@core/kernel/setup-file';
import { isError, type SetupPath } from '@core/problem';
import type { Tab } from '../state/tab';

export interface SetupDraft {
  /** False while the text is no JSON object. A wrong value leaves the form usable. */
  isReadable: ComputedRef<boolean>;
  get(path: SetupPath): unknown;
  /** How many items or settings the value at `path` has. */
  count(path: SetupPath): number;
  /** Undefined removes the setting, and any object or list that this leaves empty. */
  set(path: SetupPath, value: unknown): void;
  errorAt(path: SetupPath): string | undefined;
}

const DRAFT: InjectionKey<SetupDraft> = Symbol('setup draft');

function parse(file: string, text: string): JsonDocument | undefined {
  try {
    return text.trimStart().startsWith('[') ? undefined : new JsonDocument(file, text);
  } catch {
    return undefined;
  }
}

/** The setup itself, a pass and a benchmark each mean something even when empty. */
function matters(path: SetupPath): boolean {
  return path.length === 0 || typeof path.at(-1) === 'number' || path.join() === 'benchmark';
}

function textOf({ documents, setupFile }: Tab): string {
  return documents[setupFile].text.replace(/^\s*$/, BLANK_SETUP);
}

/** Changes one setting, unless the text is past reading. */
export function editSetup(tab: Tab, path: SetupPath, value: unknown): void {
  const text = textOf(tab);
  if (!parse(tab.setupFile, text)) return;
  tab.setDocument(tab.setupFile, { text: withSetting(text, path, value) });
}

export function provideSetupDraft(tab: () => Tab): SetupDraft {
  const json = computed(() => parse(tab().setupFile, textOf(tab())));

  const draft: SetupDraft = {
    isReadable: computed(() => typeof json.value?.value === 'object'),
    get: (path) => json.value?.valueAt(path),
    count(path) {
      const value = draft.get(path);
      return typeof value === 'object' ? Object.keys(value ?? {}).length : 0;
    },
    set(path, value) {
      const parent = path.slice(0, -1);
      if (value === undefined && draft.get(path) === undefined) return;
      if (value === undefined && draft.count(parent) === 1 && !matters(parent))
        return draft.set(parent, undefined);
      editSetup(tab(), path, value);
    },
    errorAt(path) {
      const field = draft.get(path) === undefined ? undefined : json.value?.placeOf(path);
      if (!field) return undefined;
      return tab()
        .diagnostics.filter(isError)
        .find(
          ({ place }) =>
            place?.file === field.file &&
            place.offset >= field.offset &&
            place.offset < field.offset + field.length,
        )?.message;
    },
  };
  provide(DRAFT, draft);
  return draft;
}

export function useSetupDraft(): SetupDraft {
  const draft = inject(DRAFT);
  if (!draft) throw new Error('A setup field needs a setup form around it');
  return draft;
}

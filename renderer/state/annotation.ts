import { shallowRef } from 'vue';
import type { RunListing } from '@core/history/history';
import { useHistory } from './history';
import { usePrompts } from './prompts';

export interface Annotation {
  text: string;
  /** Ends an edit, as leaving the field does. */
  finish(): void;
}

/** A field for a run's name or note. It shows what the store has, except while its own text is on the way there. */
export function useAnnotation(run: () => RunListing | undefined, key: 'name' | 'note'): Annotation {
  const history = useHistory();
  const typed = shallowRef<{ run: string; text: string; original: string; isStored: boolean }>();

  async function store({ id, [key]: stored }: RunListing, text: string): Promise<void> {
    const original = typed.value?.run === id ? typed.value.original : stored;
    const draft = (typed.value = { run: id, text, original, isStored: false });
    try {
      await history.annotate(id, { [key]: text });
    } catch (error) {
      // Each key is stored, so a text that is refused would leave its own beginning in place of the old one.
      if ((typed.value ?? draft) === draft) await history.annotate(id, { [key]: original });
      throw error;
    }
    if (typed.value === draft) typed.value = { ...draft, isStored: true };
  }

  return {
    get text(): string {
      const { id, [key]: stored = '' } = run() ?? {};
      const draft = typed.value;
      if (!draft || draft.run !== id) return stored;
      // The store trims a name, which must not take a space from under the caret.
      return !draft.isStored || draft.text.trim() === stored ? draft.text : stored;
    },
    set text(text) {
      const edited = run();
      if (edited) store(edited, text).catch(usePrompts().complain);
    },
    finish(): void {
      typed.value = undefined;
    },
  };
}

import type { Builtin } from './builtin';
import { BUILTINS } from './table';

export type BuiltinDoc = Omit<Builtin, 'meaning'>;

/** For hovers and completions. */
export const BUILTIN_DOCS: BuiltinDoc[] = Array.from(BUILTINS.values(), ({ name, signature, summary }) => ({
  name,
  signature,
  summary,
}));

import type { CaseResult } from './record';
import { replaceIn } from './replace-in';

const FOLDER_OF_ABSOLUTE_PATH = /^(?:[a-z]:)?(?=[\\/]).*[\\/]/is;

/** A case fit to leave this machine. A setup may name files by absolute paths, which give away the user's folders. */
export function shareable(result: CaseResult): CaseResult {
  const { sources, data, setup } = result.kernel;
  const [folder] = [...Object.keys(sources), ...Object.keys(data)]
    .flatMap((name) => FOLDER_OF_ABSOLUTE_PATH.exec(name) ?? [])
    .sort((a, b) => a.length - b.length);
  const own = { ...result, kernel: { ...result.kernel, setup: { ...setup, $schema: undefined } } };
  if (!folder) return setup.$schema === undefined ? result : own;

  const cut = (text: string): string => text.replaceAll(folder, '');
  const renamed = <Value>(files: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(Object.entries(files).map(([name, contents]) => [cut(name), contents]));
  const cleaned = replaceIn(own, (part) => (typeof part === 'string' ? cut(part) : undefined)) as CaseResult;
  return shareable({
    ...cleaned,
    kernel: { ...cleaned.kernel, sources: renamed(sources), data: renamed(data) },
  });
}

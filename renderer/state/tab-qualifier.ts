import type { Tab } from './tab';

/** Tells a tab from the others of its name, if there are any: by its folder, or by its case and its run. */
export function qualifierOf(tab: Tab, all: Tab[]): string | undefined {
  const namesakes = all.filter((other) => other !== tab && other.file === tab.file);
  if (namesakes.length === 0) return undefined;
  const { origin } = tab;
  switch (origin.kind) {
    case 'file':
      return distinctFolderOf(
        origin.path,
        namesakes.flatMap(({ path }) => path ?? []),
      );
    case 'catalog':
      return origin.caseId.split('?').at(1) ?? 'catalog';
    case 'run': {
      const dispatch = /^#\d+/.exec(origin.caseId)?.[0];
      const id = origin.capture ?? origin.run;
      const run = `run ${id.slice(0, 6)}`;
      // An edited case keeps its tab, so opening it again gives a second.
      const twins = all.filter(
        ({ origin: other }) =>
          other.kind === 'run' && other.caseId === origin.caseId && (other.capture ?? other.run) === id,
      );
      const copy = twins.indexOf(tab) > 0 ? ` (${twins.indexOf(tab) + 1})` : '';
      return (dispatch ? `${dispatch} of ${run}` : run) + copy;
    }
    case 'scratch':
      return `new ${all.filter((other) => other.file === tab.file && other.origin.kind === 'scratch').indexOf(tab) + 1}`;
  }
}

/** Returns the fewest innermost folders in which `path` differs from all `others`. */
function distinctFolderOf(path: string, others: string[]): string {
  const tailOf = (whole: string, depth: number): string =>
    whole
      .split(/[\\/]/)
      .slice(-depth - 1, -1)
      .join('/');
  let depth = 1;
  while (depth < path.length && others.some((other) => tailOf(other, depth) === tailOf(path, depth))) depth++;
  return tailOf(path, depth);
}

// Names the settings in which two setups differ, whether a file or a flag gave them.
import type { Setup } from '../../kernel/setup';

const MOST_NAMED_SETTINGS = 4;
const MOST_VALUE_CHARACTERS = 30;

/** The text reads like `overrides.WG: 48 → not set`, and is empty for equal setups. */
export function describeChangedSettings(before: Setup, after: Setup): string {
  const [old, current] = [before, after].map((setup) => new Map(settingsUnder([], setup)));
  const changed = [...new Set([...old.keys(), ...current.keys()])].filter(
    (path) => old.get(path) !== current.get(path),
  );
  const named = changed
    .slice(0, MOST_NAMED_SETTINGS)
    .map((path) => `${path}: ${shortened(old.get(path))} → ${shortened(current.get(path))}`);
  return [...named, ...(changed.length > named.length ? [`${changed.length - named.length} more`] : [])].join(
    '; ',
  );
}

/** A list of plain values is one setting. */
function settingsUnder(path: string[], value: unknown): [path: string, json: string][] {
  const isPlain = Array.isArray(value)
    ? !value.some(isObject)
    : !isObject(value) || (path.length > 0 && Object.keys(value).length === 0);
  if (isPlain) return [[path.join('.'), JSON.stringify(value)]];
  return Object.entries(value as object).flatMap(([key, part]) => settingsUnder([...path, key], part));
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function shortened(json = 'not set'): string {
  return json.length > MOST_VALUE_CHARACTERS ? `${json.slice(0, MOST_VALUE_CHARACTERS)}…` : json;
}

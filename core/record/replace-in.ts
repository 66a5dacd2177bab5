/** MessagePack, which carries cases to the store and the window, stops at 100. */
const MOST_DEPTH = 96;

/** A copy of plain data, in which whatever `replace` has an answer for is replaced. Byte arrays are shared. */
export function replaceIn(value: unknown, replace: (part: unknown) => unknown, depth = 0): unknown {
  if (depth > MOST_DEPTH) throw new Error(`it nests more than ${MOST_DEPTH} deep`);
  const replacement = replace(value);
  if (replacement !== undefined) return replacement;
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return value;
  const inner = (part: unknown): unknown => replaceIn(part, replace, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, inner(part)]));
}

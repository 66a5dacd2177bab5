// Between what is typed in a field and the JSON value that it stands for.

/** `4, 2` is a list. Text that is no JSON, such as `random:7`, stays text, and the setup's parser judges it. */
export function valueOfText(typed: string): unknown {
  const text = typed.trim();
  if (text === '') return undefined;
  for (const json of [text, `[${text}]`]) {
    try {
      return JSON.parse(json);
    } catch {
      continue;
    }
  }
  return text;
}

export function textOfValue(value: unknown, isList = false): string {
  if (value === undefined) return '';
  const isBareText = typeof value === 'string' && valueOfText(value) === value;
  if (isBareText) return value;
  const isNameList =
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((item) => typeof item === 'string' && /^[\p{L}._][^,]*$/u.test(item));
  if (isNameList && isList) return value.join(', ');
  const isFlatList =
    Array.isArray(value) && value.length > 1 && value.every((item) => typeof item === 'number');
  return isFlatList ? value.join(', ') : JSON.stringify(value);
}

/**
 * A key as shortcuts name it. That is its character, so that Dvorak and QWERTZ keep their letters. But a digit goes
 * by its place, as AZERTY types `&` there, and so does a character outside ASCII, as Russian has no S.
 */
export function pressedKey({ key, code }: Pick<KeyboardEvent, 'key' | 'code'>): string {
  const goesByPlace = code.startsWith('Digit') || /\P{ASCII}/u.test(key);
  return goesByPlace ? code.replace(/^(Digit|Key)/, '').replace('Comma', ',') : key;
}

/**
 * A compiler's message without its drawing. Firefox draws the source under a headline that may say only that the entry
 * point is invalid, and gives the cause in labels and notes. Its line numbers are those of the composed text.
 */
export function messageText(message: string): string {
  if (!message.includes('┌─')) return message.trim();
  return message
    .split('\n')
    .filter((line) => !/^\s*(\d+ │|┌─)|naga::/.test(line))
    .map((line) => line.replace(/^Shader .*?error: |^[\s│╭╰─·^'=-]+(note: )?/, '').trim())
    .filter(Boolean)
    .join('; ');
}

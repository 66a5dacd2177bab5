export const LINE_HEIGHT = 22;
export const FONT_PIXELS = 12;
/** Of a monospace character, near enough for any font. Text that turns out wider is squeezed, never cut. */
export const CHARACTER_WIDTH = 7.3;
export const CELL_PADDING = 6;

export interface Viewport {
  /** In lines, with a fraction. The rest is in CSS pixels. */
  top: number;
  left: number;
  width: number;
  height: number;
}

export function widthOfText(characters: number): number {
  return Math.ceil(characters * CHARACTER_WIDTH) + 2 * CELL_PADDING;
}

/** The lines in view under `headerLines` of header, each with its y. */
export function visibleLines(
  { top, height }: Viewport,
  lines: number,
  headerLines: number,
): [line: number, y: number][] {
  const end = Math.min(Math.ceil(top + height / LINE_HEIGHT - headerLines), lines);
  return Array.from({ length: Math.max(end - Math.floor(top), 0) }, (_, step) => {
    const line = Math.floor(top) + step;
    return [line, Math.round((line - top + headerLines) * LINE_HEIGHT)];
  });
}

// Draws only the pixels that are in view, so the cost follows the canvas and not the picture.
import type { Triple } from '@core/schema';
import type { Palette } from '../../styles/theme';
import type { Picture, Range } from './picture';

/** A placement gives the picture's corner on the canvas, and the side of one of its pixels, in CSS pixels. */
export interface Placement {
  x: number;
  y: number;
  zoom: number;
}

export interface Scene {
  picture: Picture;
  layer: number;
  range: Range;
  selected: Triple | undefined;
  placement: Placement;
}

/** From this zoom on, a wrong pixel has room for a flag beside its own colour. */
const FLAGGED_ZOOM = 6;
const LEAST_CURSOR_SIDE = 7;
const NEIGHBOURS = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

export function paintPicture(
  context: CanvasRenderingContext2D,
  [canvasWidth, canvasHeight]: [number, number],
  { picture, layer, range, selected, placement: { x, y, zoom } }: Scene,
  palette: Palette,
): void {
  const step = Math.max(Math.floor(1 / zoom), 1);
  const inView = (corner: number, canvasExtent: number, extent: number): [first: number, count: number] => {
    const first = Math.max(Math.floor(-corner / zoom), 0);
    return [first, Math.ceil((Math.min((canvasExtent - corner) / zoom, extent) - first) / step)];
  };
  const [left, columns] = inView(x, canvasWidth, picture.size[0]);
  const [top, rows] = inView(y, canvasHeight, picture.size[1]);
  if (columns <= 0 || rows <= 0) return;

  const image = new ImageData(columns, rows);
  const side = step * zoom;
  const wrong = new Path2D();
  const changed = new Path2D();
  const originX = x + left * zoom;
  const originY = y + top * zoom;
  const hasChanged = (column: number, row: number): boolean => {
    const isInView = column >= 0 && column < columns && row >= 0 && row < rows;
    const first = isInView
      ? picture.firstScalarAt([left + column * step, top + row * step, layer])
      : undefined;
    return first !== undefined && picture.hasChangedFrom(first);
  };
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const first = picture.firstScalarAt([left + column * step, top + row * step, layer]);
      if (first === undefined) continue;
      const at = 4 * (row * columns + column);
      image.data.set(picture.colourFrom(first, range), at);
      image.data[at + 3] = 255;
      const cornerX = originX + column * side;
      const cornerY = originY + row * side;
      if (picture.wrongScalarFrom(first) !== undefined) flagCorner(wrong, cornerX, cornerY, side, 1);
      // Small pixels are flagged only along the edge of a change, as flags would otherwise hide the picture.
      const isOnEdge = (): boolean =>
        NEIGHBOURS.some(([right, down]) => !hasChanged(column + right, row + down));
      if (picture.hasChangedFrom(first) && (side >= FLAGGED_ZOOM || isOnEdge()))
        flagCorner(changed, cornerX + side, cornerY, side, -1);
    }
  }
  const sheet = new OffscreenCanvas(columns, rows);
  sheet.getContext('2d')?.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(sheet, originX, originY, columns * side, rows * side);
  // A picture may have the colour of what is around it.
  context.strokeStyle = palette.faint;
  context.strokeRect(x - 0.5, y - 0.5, picture.size[0] * zoom + 1, picture.size[1] * zoom + 1);
  context.fillStyle = palette.accent;
  context.fill(changed);
  context.fillStyle = palette.fail;
  context.fill(wrong);
  if (selected?.[2] === layer)
    outline(context, x + (selected[0] + 0.5) * zoom, y + (selected[1] + 0.5) * zoom, zoom);
}

function flagCorner(path: Path2D, x: number, y: number, side: number, towards: 1 | -1): void {
  const reach = side < FLAGGED_ZOOM ? 1.4 * side : 0.6 * side;
  path.moveTo(x, y);
  path.lineTo(x + towards * reach, y);
  path.lineTo(x, y + reach);
}

/** The outline is black and white, so that it shows on any picture. */
function outline(context: CanvasRenderingContext2D, centreX: number, centreY: number, zoom: number): void {
  const side = Math.max(zoom, LEAST_CURSOR_SIDE);
  for (const [colour, lineWidth] of [
    ['black', 4],
    ['white', 2],
  ] as const) {
    Object.assign(context, { strokeStyle: colour, lineWidth });
    context.strokeRect(centreX - side / 2 - 1, centreY - side / 2 - 1, side + 2, side + 2);
  }
}

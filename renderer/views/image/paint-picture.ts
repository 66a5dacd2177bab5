// Draws only the pixels that are in view, so the cost follows the canvas and not the picture.
import type { Triple } from '@core/schema';
import type { Palette } from '../../styles/theme';
import type { Picture, Range } from './picture';

/** The picture's corner on the canvas, and the side of one of its pixels, in CSS pixels. */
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

/** From this zoom on, a wrong pixel has room for a mark beside its own colour. */
const MARKED_ZOOM = 6;
const LEAST_CURSOR_SIDE = 7;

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
  const [[left, columns], [top, rows]] = [
    inView(x, canvasWidth, picture.size[0]),
    inView(y, canvasHeight, picture.size[1]),
  ];
  if (columns <= 0 || rows <= 0) return;

  const [image, marks, side] = [new ImageData(columns, rows), new Path2D(), step * zoom];
  const [originX, originY] = [x + left * zoom, y + top * zoom];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const first = picture.firstScalarAt([left + column * step, top + row * step, layer]);
      if (first === undefined) continue;
      const at = 4 * (row * columns + column);
      image.data.set(picture.colourFrom(first, range), at);
      image.data[at + 3] = 255;
      if (picture.wrongScalarFrom(first) !== undefined)
        mark(marks, originX + column * side, originY + row * side, side);
    }
  }
  const sheet = new OffscreenCanvas(columns, rows);
  sheet.getContext('2d')?.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(sheet, originX, originY, columns * side, rows * side);
  context.fillStyle = palette.fail;
  context.fill(marks);
  if (selected?.[2] === layer)
    outline(context, x + (selected[0] + 0.5) * zoom, y + (selected[1] + 0.5) * zoom, zoom);
}

/** A corner, as in the grid. */
function mark(path: Path2D, x: number, y: number, side: number): void {
  const reach = side < MARKED_ZOOM ? 1.4 * side : 0.6 * side;
  path.moveTo(x, y);
  path.lineTo(x + reach, y);
  path.lineTo(x, y + reach);
}

/** In black and white, so that it shows on any picture. */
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

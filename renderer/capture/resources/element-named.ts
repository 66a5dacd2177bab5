import type { Series } from '@core/data/series';
import { formatCount } from '@core/wording';

/** Gives the element that the user's text names by its number or, in a texture or a grid, by `x, y`. Else it says why not. */
export function elementNamed({ dimensions, count }: Series, text: string): number | string {
  const extents = dimensions.toReversed();
  const isGrid = extents.length > 1;
  const typed = text.trim().replace(/^\((.*)\)$/, '$1');
  const parts = isGrid ? typed.split(/\s*,\s*|\s+/) : [typed.replaceAll(',', '')];
  const limits = parts.length > 1 ? extents : [count];
  if (parts.every((part, axis) => /^\d+$/.test(part) && Number(part) < (limits.at(axis) ?? 0)))
    return parts.reduceRight((element, part, axis) => element * limits[axis] + Number(part), 0);
  const coordinates = isGrid
    ? `, or its coordinates, up to ${extents.map((extent) => extent - 1).join(', ')}`
    : '';
  return `Give the number of an element, from 0 to ${isGrid ? count - 1 : formatCount(count - 1)}${coordinates}.`;
}

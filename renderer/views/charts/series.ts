import type { ChartDataset, PointStyle } from 'chart.js';
import type { Palette } from '../../styles/theme';

const COLOURS = ['accent', 'code-subgroup', 'pass', 'code-keyword', 'code-type', 'code-annotation'] as const;
const SHAPES: PointStyle[] = ['circle', 'rect', 'triangle', 'rectRot', 'cross'];

/** Lines differ in their points as well as in colour. */
export function lineStyle(index: number, palette: Palette): Partial<ChartDataset<'line'>> {
  const colour = palette[COLOURS[index % COLOURS.length]];
  return {
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 1.5,
    pointStyle: SHAPES[index % SHAPES.length],
  };
}

export const LEGEND = { labels: { usePointStyle: true, boxHeight: 6 } } as const;

import Papa from 'papaparse';
import { formatValue } from '../../format';
import type { Scalars } from '../../scalars';
import { seriesOf } from '../../series';
import { fieldNamesOf } from '../columns';
import type { DataFormat } from '../data-format';
import { tableContents } from '../table';
import { MINUS_INFINITY } from './numbers';
import { readCsv } from './read';

export const csv: DataFormat = {
  read: (file, layout) => tableContents(readCsv(file, layout), layout, file),
  write: (scalars) => new TextEncoder().encode(`${linesOf(scalars).join('\n')}\n`),
};

/** An array gets a row an element, and a struct of several parts a row a scalar. */
function linesOf(scalars: Scalars): string[] {
  const textAt = (index: number): string =>
    formatValue(scalars.get(index), scalars.kindAt(index)).replace('-inf', MINUS_INFINITY);
  const escaped = (names: string[]): string => Papa.unparse([names], { escapeFormulae: true });
  const [{ element, dimensions }, ...others] = seriesOf(scalars.layout);
  if (others.length > 0)
    return fieldNamesOf(scalars.layout).map((name, index) => `${escaped([name])},${textAt(index)}`);

  const isBare = 'scalar' in element;
  const width = isBare && dimensions.length > 1 ? dimensions[dimensions.length - 1] : element.scalars;
  const rows = Array.from({ length: scalars.length / width }, (_, row) =>
    Array.from({ length: width }, (_, column) => textAt(row * width + column)).join(','),
  );
  return isBare ? rows : [escaped(fieldNamesOf(element)), ...rows];
}

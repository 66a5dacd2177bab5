// Finds the table in a CSV file: below any title, with or without a header, or as rows of a name and a value.
import Papa from 'papaparse';
import type { Layout } from '../../wgsl/layout';
import { decodeText } from '../../wgsl/source';
import { plural } from '../../wording';
import { formatValue } from '../format';
import { isFloat, kindsIn, type Scalars } from '../scalars';
import { type Series, seriesOf } from '../series';
import { fieldNamesOf, Fields } from './columns';
import { isDatum, MINUS_INFINITY, Notation, type Row, rowsOf, separatorOf } from './csv-cells';
import type { DataFile, DataFormat } from './data-format';
import { rowSeriesOf, type Table, tableContents } from './table';

export const csv: DataFormat = {
  read: (file, layout) => tableContents(new Sheet(file, layout).table(), layout, file),
  write: (scalars) => new TextEncoder().encode(`${linesOf(scalars).join('\n')}\n`),
};

const TOTAL = /^((grand|sub)[ -]?)?(totals?|sum|mean|average)\s*:?$/i;

const isComment = ({ cells: [first] }: Row): boolean => /^(#|\/\/|```)/.test(first) && !isDatum(first);
const headingsOf = ({ cells }: Row): string[] =>
  cells.map((cell) => cell.replace(/^#\s*/, '')).slice(cells[0] === '#' ? 1 : 0);

class Sheet {
  private readonly text: string;
  private readonly series: Series;
  private readonly fields: Fields;
  private separator: string;

  constructor(
    private readonly file: DataFile,
    private readonly layout: Layout,
  ) {
    this.text = decodeText(file.name, file.bytes);
    this.separator = separatorOf(this.text);
    this.series = rowSeriesOf(layout);
    this.fields = new Fields(this.series.element);
  }

  table(): Table {
    const rows = rowsOf(this.text, this.separator, (message) => this.fail(message));
    const last = rows.findLast((row) => !isComment(row) && row.cells.some(isDatum));
    if (!last) return this.file.fail(`${this.file.name} holds no numbers.`);
    // A title may hold a number, but it neither starts with one nor is as wide as the table.
    const start = rows.findIndex(
      ({ cells }, index) =>
        !isComment(rows[index]) &&
        (isDatum(cells.find(Boolean) ?? '') || (cells.length === last.cells.length && cells.some(isDatum))),
    );
    const above = rows.slice(0, start);
    const header = above.findLast((row) => headingsOf(row).some((cell) => this.isField(cell)));
    const caption = header ?? above.at(-1);
    const repeated = caption?.cells.join();
    const body = rows.slice(start).filter((row) => !isComment(row) && row.cells.join() !== repeated);

    if (this.layout.kind === 'struct' && !header && body.every(({ cells }) => isNamedValue(cells)))
      return this.namedValues(body);
    const totals = body.find(({ cells }) => cells.some((cell) => TOTAL.test(cell)));
    if (totals)
      this.fail(`row ${totals.number}: this looks like a row of totals, and no element. Remove it.`);
    if (header) return this.tableOf(body, headingsOf(header));
    const headings = caption && headingsOf(caption);
    if (this.hasDecimalCommas(body, headings)) {
      this.separator = ';';
      return this.table();
    }
    const margin = body.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Infinity);
    const isHeaded = headings?.length === last.cells.length && headings.length > margin + 1;
    if (isHeaded && this.series.element.kind === 'struct') return this.tableOf(body, headings);
    if (isHeaded && this.isPlainList) return this.tableOf(this.oneColumnOf(body, headings));
    return this.tableOf(body.map(({ number, cells }) => ({ number, cells: cells.slice(margin) })));
  }

  private get isPlainList(): boolean {
    return this.series.element.scalars === 1 && this.series.dimensions.length < 2;
  }

  private isField(heading: string): boolean {
    return this.fields.calledBy(heading).length > 0;
  }

  private fail(message: string): never {
    return this.file.fail(`${this.file.name}, ${message}`);
  }

  /** `1,5` on each line is one column or two. A header or a line without a comma tells which. */
  private hasDecimalCommas(body: Row[], headings: string[] | undefined): boolean {
    if (this.separator !== ',' || !this.isPlainList || !isFloat(kindsIn(this.series.element)[0]))
      return false;
    const pairs = body.filter(({ cells }) => cells.length > 1);
    const mayBe =
      pairs.length > 0 &&
      body.every(({ cells }) => /^[-+−]?\d+(,\d+)?(e[-+]?\d+)?$/i.test(cells.join())) &&
      !/\d, +\d|\d","|^sep=/i.test(this.text);
    if (!mayBe || (headings?.length ?? 0) > 1) return false;
    const isWord = /^\S+$/.test(headings?.[0] ?? '');
    if (isWord || body.slice(0, -1).some(({ cells }) => cells.length === 1)) return true;
    const [{ number, cells }] = pairs;
    return this.fail(
      `row ${number}: "${cells.join()}" may be one number or two. Make the first line "sep=;" for one, or "sep=," for two.`,
    );
  }

  private oneColumnOf(body: Row[], headings: string[]): Row[] {
    const { buffer, name, fail } = this.file;
    const named = headings.filter(Boolean);
    const wanted = named.find(
      (heading) => named.length === 1 || heading.toLowerCase() === buffer.toLowerCase(),
    );
    if (wanted === undefined) {
      return fail(
        `${name} has the columns ${named.slice(0, 12).join(', ')}, and an element of ${buffer} is one number. Call the right column "${buffer}", or remove the header to read them all, row by row.`,
      );
    }
    this.requireNoWider(body, headings.length);
    return body.map(({ number, cells }) => ({ number, cells: [cells[headings.indexOf(wanted)] ?? ''] }));
  }

  private namedValues(body: Row[]): Table {
    const column = this.tableOf(body.map(({ number, cells }) => ({ number, cells: cells.slice(1) })));
    return {
      headings: body.map(({ cells }) => cells[0]),
      rows: 1,
      width: body.length,
      cells: body.length,
      numberAt: (_, index, kind) => column.numberAt(index, 0, kind),
      describe: (_, index) => column.describe(index, 0),
    };
  }

  private requireNoWider(body: Row[], width: number, mayBeShort: (row: Row) => boolean = () => true): void {
    const odd = body.find(
      (row) => row.cells.length > width || (row.cells.length < width && !mayBeShort(row)),
    );
    if (odd) this.fail(`row ${odd.number}: it has ${plural(odd.cells.length, 'cell')}, not ${width}.`);
  }

  private tableOf(body: Row[], headings?: string[]): Table {
    const width = (headings ?? body[0].cells).length;
    const last = body[body.length - 1];
    const isWrapped = (row: Row): boolean => row === last && this.isPlainList;
    this.requireNoWider(body, width, (row) => Boolean(headings) || isWrapped(row));
    const notation = new Notation(body, this.separator);
    const describe = (row: number, column: number): string =>
      `row ${body[row].number}${width > 1 ? `, column ${headings?.[column] ?? column + 1}` : ''}`;
    return {
      headings,
      rows: body.length,
      width,
      cells: (body.length - 1) * width + last.cells.length,
      numberAt: (row, column, kind) => {
        const value = notation.read(body[row].cells[column] ?? '', kind);
        return typeof value === 'number' ? value : this.fail(`${describe(row, column)}: ${value}`);
      },
      describe,
    };
  }
}

function isNamedValue(cells: string[]): boolean {
  return cells.length === 2 && /^[\p{L}_]/u.test(cells[0]) && !isDatum(cells[0]);
}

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

// The cells of a CSV file, and the numbers in them, whichever country's spreadsheet wrote it.
import Papa from 'papaparse';
import type { ScalarKind } from '../../wgsl/layout';
import { LINE_BREAK } from '../../wgsl/source';
import { isFloat } from '../scalars';
import { numberIn } from '../values';

export interface Row {
  /** As a spreadsheet numbers it. */
  number: number;
  cells: string[];
}

/** A spreadsheet would take `-inf` for a formula. NumPy, pandas and C all read this as the same. */
export const MINUS_INFINITY = '-1e999';

const MOST_SAMPLED = 1024;
const PLAIN_INTEGER = /^-?\d{1,15}$/;
const PLAIN_DECIMAL = /^-?\d{1,15}(\.\d+)?(e[-+]\d\d)?$/;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const NUMBER_START = /^[-+−]?[.,]?\d/;
const WORDS_FOR_NUMBERS = /^([-+−]?inf(inity)?|-?nan|true|false)$/i;
const WORDS_FOR_NOTHING = /^(n\/?a|null|none|-|#n\/a|#[a-z/0]+[!?])$/i;
const HEDGED_NUMBER = /^(about|approx\w*\.?|ca\.?|circa|[~≈<>≤≥$€£])\s*[-+−]?[.,]?\d[\d.,]*$/i;
/** One thousand and more to some, and one and a bit to others. */
const GROUPED_OR_FRACTION = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;

/** Whether a cell is meant as a number, even if it is mistyped or missing. */
export function isDatum(cell: string): boolean {
  if (NUMBER_START.test(cell)) return /^0x/i.test(cell) || !/\p{L}{3}/u.test(cell);
  return HEDGED_NUMBER.test(cell) || WORDS_FOR_NUMBERS.test(cell) || WORDS_FOR_NOTHING.test(cell);
}

/** Goes by the last lines, as the first may be a title. A comma comes last, as it may be a decimal mark. */
export function separatorOf(text: string): string {
  const stated = /^sep=(.)$/im.exec(text.slice(0, 8));
  if (stated) return stated[1];
  const lines = text.split(LINE_BREAK).filter((line) => /\d/.test(line) && !line.startsWith('#'));
  const numeric = lines.slice(-3).filter((line) => NUMBER_START.test(line.replace(/^[\s";|]+/, '')));
  const sample = (numeric.length > 0 ? numeric : lines.slice(-1))
    .map((line) =>
      line
        .slice(0, MOST_SAMPLED)
        .replace(/"[^"]*"/g, '"')
        .trim(),
    )
    .join('\n');
  const certain = [';', '|'].find((mark) => sample.includes(mark));
  if (certain) return certain;
  if (/[^,\t ] *\t[^,]/.test(sample)) return '\t';
  const isSpaced = /[\d."] +[-+−."\d]/.test(sample) && !/, |\..*,|,\d+,/.test(sample);
  return isSpaced ? ' ' : ',';
}

/** Leaves out empty rows, and the empty cells that end a row. */
export function rowsOf(text: string, separator: string, fail: (message: string) => never): Row[] {
  const lines = text
    .replace(LINE_BREAK, '\n')
    .replace(/^sep=.$/im, '')
    .replace(FULL_WIDTH, (character) => character.normalize('NFKC'));
  const { data, errors } = Papa.parse<string[]>(lines, { delimiter: separator, newline: '\n' });
  if (errors.length > 0) fail(`row ${(errors[0].row ?? 0) + 1}: a quotation mark is not closed.`);
  return data.flatMap((written, index): Row[] => {
    const cells = written
      .map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'))
      .filter((cell) => separator !== ' ' || cell !== '');
    while (cells.at(-1) === '') cells.pop();
    return cells.length > 0 ? [{ number: index + 1, cells }] : [];
  });
}

/** Reads numbers by the one decimal mark that the whole file uses. */
export class Notation {
  /** Undefined if no cell gives it away. */
  private readonly mark: string | undefined;

  constructor(
    rows: Row[],
    private readonly separator: string,
  ) {
    for (const { cells } of rows) {
      for (const cell of cells) this.mark ??= decimalMarkOf(cell);
      if (this.mark) break;
    }
  }

  /** A number, or why the cell is none. */
  read(cell: string, kind: ScalarKind): number | string {
    if ((this.mark === '.' ? PLAIN_DECIMAL : PLAIN_INTEGER).test(cell)) return Number(cell);
    if (cell === '') return 'the cell is empty.';
    if (/^(true|false)$/i.test(cell)) return Number(/^t/i.test(cell));
    if (cell === MINUS_INFINITY) return -Infinity;

    const usual = this.separator === ';' ? ',' : '.';
    if (!this.mark && GROUPED_OR_FRACTION.test(cell) && !(cell.includes(usual) && isFloat(kind))) {
      const [whole, rest] = cell.split(/[.,]/);
      return `"${cell}" may be ${whole}${rest} or a fraction. Write ${whole}${rest} or ${cell}0.`;
    }
    const mark = this.mark ?? (GROUPED_OR_FRACTION.test(cell) ? usual : '.');
    const [whole, ...fraction] = cell.replace('−', '-').split(mark);
    const isGrouped = /^[-+]?[1-9]\d{0,2}([.,'’_\s]\d{3})+$/.test(whole);
    if (!isGrouped && /[.,]/.test(whole))
      return `"${cell}" is no number where the decimal mark is "${mark}", as elsewhere in the file.`;
    const plain = [isGrouped ? whole.replace(/[^-\d]/g, '') : whole, ...fraction].join('.');
    const value = numberIn(/^0x/i.test(plain) ? plain : plain.replace(/(?<=[\d.])[iufh]$|^-(?=nan)/i, ''));
    if (value === undefined) return `"${cell}" is not a number.`;
    return Number.isFinite(value) || !/\d/.test(cell) ? value : `${cell} is too large for ${kind}.`;
  }
}

function decimalMarkOf(cell: string): string | undefined {
  if (!NUMBER_START.test(cell) || GROUPED_OR_FRACTION.test(cell)) return undefined;
  const [, whole, mark] = /^(.*)([.,])\d*(?:e[-+]?\d+)?[fh]?$/i.exec(cell) ?? [];
  // A mark that comes twice sets off thousands, or the parts of a date.
  return mark && !whole.includes(mark) ? mark : undefined;
}

// The numbers in the cells of a CSV file, whichever country's spreadsheet wrote it.
import type { ScalarKind } from '../../../wgsl/layout';
import { isFloat } from '../../scalars';
import { numberIn } from '../../values';

/** A spreadsheet would take `-inf` for a formula. NumPy, pandas and C all read this as the same. */
export const MINUS_INFINITY = '-1e999';

const PLAIN_INTEGER = /^-?\d{1,15}$/;
const PLAIN_DECIMAL = /^-?\d{1,15}(\.\d+)?(e[-+]\d\d)?$/;
const WORDS_FOR_NUMBERS = /^([-+−]?inf(inity)?|-?nan|true|false)$/i;
const WORDS_FOR_NOTHING = /^(n\/?a|null|none|-|#n\/a|#[a-z/0]+[!?])$/i;
const HEDGED_NUMBER = /^(about|approx\w*\.?|ca\.?|circa|[~≈<>≤≥$€£])\s*[-+−]?[.,]?\d[\d.,]*$/i;
/** One thousand and more to some, and one and a bit to others. */
const GROUPED_OR_FRACTION = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED_BY_COMMAS = /^[-+−]?[1-9]\d{0,2}(,\d{3}){1,3}(\.\d+)?$/;
const WITH_DECIMAL_COMMA = /^[-+−]?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+(e[-+]?\d+)?$/i;

export function startsAsNumber(text: string): boolean {
  return /^[-+−]?[.,]?\d/.test(text);
}

/** Whether a cell is meant as a number, even if it is mistyped or missing. */
export function isDatum(cell: string): boolean {
  if (startsAsNumber(cell)) return /^0x/i.test(cell) || !/\p{L}{3}/u.test(cell);
  return HEDGED_NUMBER.test(cell) || WORDS_FOR_NUMBERS.test(cell) || WORDS_FOR_NOTHING.test(cell);
}

/** Whether the commas of a line may all lie within one number, as in `1,000` or `1,5`. */
export function mayBeOneNumber(line: string, kind: ScalarKind): boolean {
  return GROUPED_BY_COMMAS.test(line) || (isFloat(kind) && WITH_DECIMAL_COMMA.test(line));
}

/** Undefined unless the cell leaves no doubt. */
export function decimalMarkOf(cell: string): string | undefined {
  if (PLAIN_INTEGER.test(cell) || !startsAsNumber(cell) || GROUPED_OR_FRACTION.test(cell)) return undefined;
  const [, whole, mark] = /^(.*)([.,])\d*(?:e[-+]?\d+)?[fh]?$/i.exec(cell) ?? [];
  // A mark that comes twice sets off thousands, or the parts of a date.
  return mark && !whole.includes(mark) ? mark : undefined;
}

export interface Notation {
  separator: string;
  /** Of the whole file. Undefined if no cell gives it away. */
  decimalMark: string | undefined;
}

/** A number, or why the cell is none. */
export function readNumber(
  cell: string,
  kind: ScalarKind,
  { separator, decimalMark }: Notation,
): number | string {
  if ((decimalMark === '.' ? PLAIN_DECIMAL : PLAIN_INTEGER).test(cell)) return Number(cell);
  if (cell === '') return 'the cell is empty.';
  if (/^(true|false)$/i.test(cell)) return Number(/^t/i.test(cell));
  if (cell === MINUS_INFINITY) return -Infinity;

  const usual = separator === ';' ? ',' : '.';
  if (!decimalMark && GROUPED_OR_FRACTION.test(cell) && !(cell.includes(usual) && isFloat(kind))) {
    const [whole, rest] = cell.split(/[.,]/);
    return `"${cell}" may be ${whole}${rest} or a fraction. Write ${whole}${rest} or ${cell}0.`;
  }
  const mark = decimalMark ?? (GROUPED_OR_FRACTION.test(cell) ? usual : '.');
  const [whole, ...fraction] = cell.replace('−', '-').split(mark);
  const isGrouped = /^[-+]?[1-9]\d{0,2}([.,'’_\s]\d{3})+$/.test(whole);
  if (!isGrouped && /[.,]/.test(whole))
    return `"${cell}" is no number where the decimal mark is "${mark}", as elsewhere in the file.`;
  const plain = [isGrouped ? whole.replace(/[^-\d]/g, '') : whole, ...fraction].join('.');
  const value = numberIn(/^0x/i.test(plain) ? plain : plain.replace(/(?<=[\d.])[iufh]$|^-(?=nan)/i, ''));
  if (value === undefined) return `"${cell}" is not a number.`;
  return Number.isFinite(value) || !/\d/.test(cell) ? value : `${cell} is too large for ${kind}.`;
}

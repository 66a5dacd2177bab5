// Walks the rows of a CSV file. Only the row at hand is kept, and that as offsets, so memory does not grow with the file.
import { startsAsNumber } from './numbers';

const [QUOTE, SPACE, CR, LF] = Array.from('" \r\n', (character) => character.charCodeAt(0));
const STATED_SEPARATOR = /^sep=(.)$/im;
const SAMPLED = { lines: 3, characters: 1024 };

export function statedSeparatorOf(text: string): string | undefined {
  return STATED_SEPARATOR.exec(text.slice(0, 8))?.[1];
}

/** Goes by the last lines, as the first may be a title. A comma comes last, as it may be a decimal mark. */
export function separatorOf(text: string): string {
  const lines = lastLinesWithDigits(text);
  const numeric = lines.filter((line) => startsAsNumber(line.replace(/^[\s";|]+/, '')));
  const sample = (numeric.length > 0 ? numeric : lines.slice(0, 1))
    .map((line) => line.replace(/"[^"]*"/g, '"').trim())
    .join('\n');
  const certain = [';', '|'].find((mark) => sample.includes(mark));
  if (certain) return certain;
  if (/[^,\t ] *\t[^,]/.test(sample)) return '\t';
  const isSpaced = /[\d."] +[-+−."\d]/.test(sample) && !/, |\..*,|,\d+,/.test(sample);
  return isSpaced ? ' ' : ',';
}

/** The last one first. */
function lastLinesWithDigits(text: string): string[] {
  const lines: string[] = [];
  for (let end = text.length, at = end - 1; end > 0 && lines.length < SAMPLED.lines; at--) {
    if (at >= 0 && !isBreak(text.charCodeAt(at))) continue;
    const line = text.slice(at + 1, Math.min(end, at + 1 + SAMPLED.characters));
    if (/\d/.test(line) && !line.startsWith('#')) lines.push(line);
    end = at;
  }
  return lines;
}

function isBreak(code: number): boolean {
  return code === LF || code === CR;
}

export class Rows {
  /** As a spreadsheet numbers it. */
  number = 0;
  /** Less the empty cells that end the row. */
  width = 0;
  /** Where each cell starts, and where one more would. */
  private starts = new Uint32Array(64);
  private end = 0;
  private next = 0;

  constructor(
    private readonly text: string,
    private readonly separator: string,
    private readonly fail: (message: string) => never,
  ) {
    if (STATED_SEPARATOR.test(text.slice(0, 6))) this.advance();
  }

  /** The row as it is written. */
  get line(): string {
    return this.text.slice(this.starts[0], this.end);
  }

  cell(column: number): string {
    if (column >= this.width) return '';
    const cell = this.text.slice(this.starts[column], this.starts[column + 1] - 1).trim();
    const isQuoted = cell.length > 1 && cell.startsWith('"') && cell.endsWith('"');
    return isQuoted ? cell.slice(1, -1).replaceAll('""', '"').trim() : cell;
  }

  cells(): string[] {
    return Array.from({ length: this.width }, (_, column) => this.cell(column));
  }

  /** -1 if there is none. */
  findColumn(test: (cell: string) => boolean): number {
    for (let column = 0; column < this.width; column++) if (test(this.cell(column))) return column;
    return -1;
  }

  /** False at the end of the file. */
  advance(): boolean {
    const { text } = this;
    if (this.next >= text.length) return false;
    const separator = this.separator.charCodeAt(0);
    let at = this.next;
    this.number++;
    this.width = 0;
    do {
      while (separator === SPACE && text.charCodeAt(at) === SPACE) at++;
      this.setStart(this.width++, at);
      if (text.charCodeAt(at) === QUOTE) at = this.pastQuotation(at);
      while (at < text.length && text.charCodeAt(at) !== separator && !isBreak(text.charCodeAt(at))) at++;
    } while (text.charCodeAt(at++) === separator);
    this.setStart(this.width, at);
    this.end = at - 1;
    this.next = text.charCodeAt(this.end) === CR && text.charCodeAt(at) === LF ? at + 1 : at;
    while (this.width > 0 && this.cell(this.width - 1) === '') this.width--;
    return true;
  }

  private pastQuotation(at: number): number {
    do
      at =
        this.text.indexOf('"', at + 1) + 1 ||
        this.fail(`row ${this.number}: a quotation mark is not closed.`);
    while (this.text.charCodeAt(at) === QUOTE);
    return at;
  }

  private setStart(column: number, offset: number): void {
    if (column === this.starts.length) {
      const earlier = this.starts;
      this.starts = new Uint32Array(2 * column);
      this.starts.set(earlier);
    }
    this.starts[column] = offset;
  }
}

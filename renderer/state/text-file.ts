// A source or a setup. Every tab that shows the file holds the same one, so a file has one text.
import { shallowReactive } from 'vue';
import { followLines } from '@core/history/comparison/texts';
import { refuse } from '@core/problem';
import type { Bytes } from '@core/schema';
import type { DocumentState } from '@main/api/workspace-state';

/** The texts of a kernel's files at one moment, by their names. */
export type Documents = Record<string, { text: string }>;

export class TextFile {
  text: string;
  /** This is the text as it was opened or last saved, if the file has existed. */
  saved: string | undefined;
  /** Breakpoints are line numbers. They follow their lines, whoever changes the text. */
  breakpoints: number[];
  /** The file was deleted or renamed on disk. Its text stays on show, but is not run, and is saved only on request. */
  isGone = false;
  /** This says why what the disk holds cannot be read as text. The last text stays on show, and a run is refused. */
  fault: string | undefined = undefined;
  /** The file changed on disk while it had unsaved edits here. */
  hasConflict = false;

  /** `key` tells files apart. On disk, it is the path with links followed. */
  constructor(
    public key: string,
    { text, saved, breakpoints = [] }: DocumentState,
  ) {
    this.text = text;
    this.saved = saved;
    this.breakpoints = breakpoints;
    return shallowReactive(this);
  }

  get state(): DocumentState {
    const { text, saved, breakpoints } = this;
    return { text, saved, ...(breakpoints.length > 0 && { breakpoints }) };
  }

  get isEdited(): boolean {
    return this.text !== (this.saved ?? '');
  }

  /** A run reads these bytes. */
  get bytes(): Bytes | undefined {
    if (this.fault) refuse(this.fault);
    return this.isGone ? undefined : new TextEncoder().encode(this.text);
  }

  edit(text: string): void {
    if (this.breakpoints.length > 0)
      this.breakpoints = [...new Set(followLines(this.text, text, this.breakpoints))];
    this.text = text;
  }

  /** Takes in what the disk holds now. Unsaved edits are never dropped unasked. */
  follow(onDisk: string | undefined): void {
    this.fault = undefined;
    this.isGone = onDisk === undefined && this.saved !== undefined;
    const isNew = onDisk !== undefined && onDisk !== this.saved;
    this.hasConflict = isNew && this.isEdited && onDisk !== this.text;
    if (isNew && !this.hasConflict) this.reset(onDisk);
  }

  /** Takes in that the disk holds something else than text. */
  followFault(fault: string): void {
    this.rebase(this.saved);
    this.fault = fault;
  }

  /** From now on, its edits are edits of what the disk holds. */
  rebase(onDisk: string | undefined): void {
    this.saved = onDisk;
    this.fault = undefined;
    this.isGone = false;
    this.hasConflict = false;
  }

  /** Drops its edits for what the disk holds. */
  reset(onDisk: string | undefined): void {
    this.edit(onDisk ?? '');
    this.rebase(onDisk);
  }

  toggleBreakpoint(line: number): void {
    const others = this.breakpoints.filter((other) => other !== line);
    this.breakpoints = others.length < this.breakpoints.length ? others : [...others, line];
  }
}

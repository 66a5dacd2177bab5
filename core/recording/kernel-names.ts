// A name and a file for each kernel of a capture. Labels are a program's own: they often repeat, and may never do so.
import { LazyMap } from '../lazy-map';

const MOST_NAME_CHARACTERS = 60;
/** Once an entry point has had so many labels, a new one loses its numbers, and at last gives way to the entry point. */
const MOST_LABELS = { withNumbers: 8, all: 64 };

/** One entry point of a source, under one label. */
export interface NamedKernel {
  name: string;
  file: string;
  source: string;
  entry: string;
  /** Kernels that differ only in their labels share it, and are sampled as one. */
  family: string;
}

interface Module {
  id: number;
  /** By title. */
  files: LazyMap<string, string>;
  /** By entry point, and then by title. */
  kernels: LazyMap<string, Map<string, NamedKernel>>;
}

export class KernelNames {
  /** How many dispatches of each were submitted, in the order of their first. */
  readonly submitted = new Map<NamedKernel, number>();
  private readonly names = new UniqueNames(' ');
  private readonly stems = new UniqueNames('-');
  private readonly modules: LazyMap<string, Module> = new LazyMap(() => ({
    id: this.modules.size,
    files: new LazyMap((title) => `${this.stems.take(stemOf(title))}.wgsl`),
    kernels: new LazyMap(() => new Map()),
  }));

  count(source: string, entry: string, label: string | undefined): NamedKernel {
    const { id, files, kernels } = this.modules.get(source);
    const known = kernels.get(entry);
    const title = titleOf(label, entry, known);
    const kernel = known.get(title) ?? {
      name: this.names.take(nameOf(title, source, entry)),
      file: files.get(title),
      source,
      entry,
      family: `${id} ${entry}`,
    };
    known.set(title, kernel);
    this.submitted.set(kernel, (this.submitted.get(kernel) ?? 0) + 1);
    return kernel;
  }
}

/** A program may count its frames in its labels, and that must not make a kernel of each. */
function titleOf(label: string | undefined, entry: string, known: Map<string, NamedKernel>): string {
  const unlabelled = (entry || 'kernel').slice(0, MOST_NAME_CHARACTERS);
  const title = label
    ?.replace(/[\s\p{C}]+/gu, ' ')
    .trim()
    .slice(0, MOST_NAME_CHARACTERS);
  if (!title) return unlabelled;
  if (known.has(title) || known.size < MOST_LABELS.withNumbers) return title;
  const general = title.replace(/\d+/g, 'N');
  return known.has(general) || known.size < MOST_LABELS.all ? general : unlabelled;
}

/** A module's label does not tell its entry points apart. */
function nameOf(title: string, source: string, entry: string): string {
  const hasSeveral = source.indexOf('@compute') !== source.lastIndexOf('@compute');
  return hasSeveral && !title.includes(entry) ? `${title} ${entry}` : title;
}

/** Fit for a file on any system. */
function stemOf(title: string): string {
  const stem = title
    .replace(/\.wgsl$/i, '')
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '');
  return /^(|con|prn|aux|nul|(com|lpt)\d)$/i.test(stem) ? 'kernel' : stem;
}

class UniqueNames {
  /** The last number tried for each, in lower case. */
  private readonly taken = new Map<string, number>();

  constructor(private readonly separator: string) {}

  take(wanted: string): string {
    let name = wanted;
    let number = this.taken.get(wanted.toLowerCase()) ?? 1;
    while (this.taken.has(name.toLowerCase())) name = `${wanted}${this.separator}${++number}`;
    this.taken.set(name.toLowerCase(), 1).set(wanted.toLowerCase(), number);
    return name;
  }
}

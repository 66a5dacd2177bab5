// The flags that say how a kernel's source is put together.
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { type DefineValues, NAME, type Setup } from '@core';
import { nameIn } from '../files/disk';

export interface SourceFlags {
  define?: DefineValues;
  include?: string[];
  package?: Record<string, string>;
  prepend?: string[];
  root?: string[];
}

export function withSourceFlags(command: Command): Command {
  return command
    .option(
      '-D, --define <name[=value]>',
      'a name for #ifdef, #if, @if, constants:: and placeholders',
      collectDefine,
    )
    .option('-I, --include <folder>', 'where #include, #import and import look', collectPath)
    .option('--package <name=folder>', 'the root folder of a WESL package', collectPackage)
    .option('--prepend <file>', 'a file to put in front of the source', collectPath)
    .option('--root <folder>', 'let sources and setups name any file in this folder', collectPath);
}

function collectPath(path: string, earlier: string[] = []): string[] {
  return [...earlier, resolve(path)];
}

function collectPackage(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name = '', folder] = /^\s*([^=]*?)\s*=\s*(.+)$/.exec(text) ?? [];
  if (NAME.exec(name)?.[0] !== name) throw new InvalidArgumentError('Expected NAME=FOLDER.');
  return { ...earlier, [name]: resolve(folder) };
}

function collectDefine(text: string, earlier: DefineValues = {}): DefineValues {
  const [name, ...rest] = text.split('=').map((part, index) => (index === 0 ? part.trim() : part));
  if (NAME.exec(name)?.[0] !== name) throw new InvalidArgumentError('Expected NAME or NAME=VALUE.');
  return { ...earlier, [name]: defineValue(rest.join('=').trim()) };
}

export function defineValue(text: string): DefineValues[string] {
  return text === 'false' ? false : text || true;
}

/** What the user has allowed a kernel to read, beyond its own folder. */
export function reachOf({
  include = [],
  package: packages = {},
  prepend = [],
  root = [],
}: SourceFlags): string[] {
  return [...include, ...Object.values(packages), ...prepend, ...root];
}

/** The setup of a kernel in `folder`, with the flags in force. */
export function withComposition(
  setup: Setup,
  { define, include, package: packages, prepend }: SourceFlags,
  folder: string,
): Setup {
  const named = (path: string): string => nameIn(folder, path) || '.';
  const roots = Object.entries(packages ?? {}).map(([name, root]) => [name, named(root)] as const);
  const before = (paths: string[], written: string[] = []): string[] => [
    ...new Set([...paths.map(named), ...written]),
  ];
  return {
    ...setup,
    ...(define && { defines: { ...setup.defines, ...define } }),
    ...(include && { includeFolders: before(include, setup.includeFolders) }),
    ...(packages && { packages: { ...setup.packages, ...Object.fromEntries(roots) } }),
    ...(prepend && { prepend: before(prepend, setup.prepend) }),
  };
}

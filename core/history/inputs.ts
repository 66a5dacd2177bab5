// Tells whether a run was of a test as it now stands.
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import type { Kernel } from '../kernel/kernel';
import type { Setup } from '../kernel/setup';
import type { Problem } from '../problem';

const HASH_BYTES = 8;

/** Gives a setup's JSON without what no run depends on, such as the mappings, which only lay out the values. */
export function settingsOf({ buffers = {}, ...others }: Setup): string {
  const stated = Object.entries(buffers).flatMap(([name, buffer]) =>
    Object.entries(buffer).flatMap(([key, value]) => (key === 'mapping' ? [] : [[`${name}.${key}`, value]])),
  );
  const settings = { ...others, $schema: undefined, version: undefined };
  return JSON.stringify([settings, Object.fromEntries(stated)], inKeyOrder);
}

/**
 * Hashes the sources, the settings and the data. Data files may be large, so they come as their SHA-256, which each
 * platform takes natively. A test whose files could not be read has only a part of them, and matches no other.
 */
export function inputsHashOf(
  { sources, setup }: Kernel,
  dataHashes: Record<string, string>,
  problems: Problem[],
): string {
  const isUnloaded = refusalIn({ problems }) !== undefined;
  const text = JSON.stringify([sources, settingsOf(setup), dataHashes, isUnloaded], inKeyOrder);
  return bytesToHex(sha256(text).subarray(0, HASH_BYTES));
}

/** Gives the problems of a test whose files could not be read. Its kernel has only a part of them, and must not run. */
export function refusalIn({ problems }: { problems: Problem[] }): Problem[] | undefined {
  return problems.some(({ kind }) => kind === 'not-loaded') ? problems : undefined;
}

/** As a replacer, this makes the JSON of equal values equal. */
export function inKeyOrder(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

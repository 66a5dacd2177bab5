// A case's id is what its run calls it, and so depends on the folder that was named. Its identity does not.
import { z } from '../schema';

/** The identity of a user's file. Both fields are hashes, so a shared run reveals no path. */
export const identitySchema = z.object({
  /** The hash of the file's whole path on this machine. */
  local: z.string().max(64),
  /** The hash of its project's name and its path from there, which every checkout shares. */
  inProject: z.string().max(64).optional(),
});
export type Identity = z.infer<typeof identitySchema>;

/** A catalog case and a captured dispatch have no `identity`, as their ids are the same in every run. */
export interface TestRef {
  id: string;
  identity?: Identity;
}

/** FNV-1a. Stores hold its results, so it must never change. */
export function localIdentityOf(path: string): Identity {
  let hash = 0x811c9dc5;
  for (let at = 0; at < path.length; at++) hash = Math.imul(hash ^ path.charCodeAt(at), 0x01000193);
  return { local: (hash >>> 0).toString(16) };
}

/** The part of an id that tells a file's tests apart, such as `?TILE=8`. */
export function variantOf(id: string): string {
  return id.slice(withoutVariant(id).length);
}

/** A file's path may have a `?` of its own, so its variant starts only after its extension. */
export function withoutVariant(id: string): string {
  return /^.*?\.w[ge]sl(?=\?|$)/is.exec(id)?.[0] ?? id.replace(/\?.*/s, '');
}

/** Two cases that share one of these keys are the same test of the same file. */
export function keysOfTest({ id, identity }: TestRef): string[] {
  const { local, inProject } = identity ?? {};
  return [local, inProject].flatMap((file) => (file ? file + variantOf(id) : []));
}

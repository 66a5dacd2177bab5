// Structured cloning refuses Vue's proxies, and any deep ref makes them, even one inside a library.
import { isProxy, toRaw } from 'vue';
import { mapValues } from '@core/collections';

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
}

export function holdsProxy(root: unknown): boolean {
  const containers = new Set([root].filter(isContainer));
  for (const container of containers) {
    if (isProxy(container)) return true;
    const isCollection = container instanceof Map || container instanceof Set;
    for (const part of isCollection ? container.values() : Object.values(container))
      if (isContainer(part)) containers.add(part);
  }
  return false;
}

/** Copies only the containers that lead to a proxy. */
export function withoutProxies(value: unknown): unknown {
  const raw = toRaw(value);
  if (!holdsProxy(raw)) return raw;
  if (Array.isArray(raw)) return raw.map(withoutProxies);
  if (raw instanceof Set) return new Set(Array.from(raw, withoutProxies));
  if (raw instanceof Map) return new Map(Array.from(raw, ([key, part]) => [key, withoutProxies(part)]));
  return mapValues(raw as Record<string, unknown>, withoutProxies);
}

import { LRUCache } from 'lru-cache';
import { fileNamedBy } from '../data/files';
import type { Value } from '../data/values';
import type { Bytes } from '../schema';
import type { Layout } from '../wgsl/layout';

const LEAST_BYTES = 2 ** 20;

const recent = new LRUCache<string, Bytes>({
  maxSize: 2 ** 28,
  sizeCalculation: ({ length }) => length,
  ttl: 3000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

/** Each value of a sweep has the same large inputs, which take longer to generate than the kernel takes to run. */
export function generatedOnce(value: Value, layout: Layout, make: () => Bytes): Bytes {
  if (typeof value !== 'string' || fileNamedBy(value) !== undefined || layout.size < LEAST_BYTES)
    return make();
  const key = JSON.stringify([value, layout]);
  const bytes = recent.get(key) ?? make();
  recent.set(key, bytes);
  return bytes;
}

// Records are MessagePack. Each large byte array in one is stored apart, compressed, under its hash,
// so that a source or a buffer that many runs share is kept once.
import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { decode, encode, ExtensionCodec } from '@msgpack/msgpack';
import type { Database } from './database';

const BLOB_EXTENSION = 1;
const LEAST_BLOB_BYTES = 128;
/** A longer record, such as one with a setup full of values, is itself a blob. */
const MOST_RECORD_BYTES = 2048;

export interface Packed {
  record: Uint8Array;
  hashes: Set<string>;
}

export function hashOf(contents: Uint8Array | string): string {
  return createHash('sha256').update(contents).digest('hex');
}

export class Blobs {
  constructor(private readonly database: Database) {}

  /** Call it in the transaction that records who uses the hashes, or they may be collected. */
  pack(value: unknown): Packed {
    const hashes = new Set<string>();
    const options = { ignoreUndefined: true, extensionCodec: this.codec((hash) => hashes.add(hash)) };
    const record = encode(value, options);
    return { record: record.length > MOST_RECORD_BYTES ? encode(record, options) : record, hashes };
  }

  unpack(record: ArrayBuffer | Uint8Array): unknown {
    const value = decode(new Uint8Array(record), { extensionCodec: this.codec() });
    return value instanceof Uint8Array ? this.unpack(value) : value;
  }

  private codec(onStore?: (hash: string) => void): ExtensionCodec {
    const codec = new ExtensionCodec();
    codec.register({
      type: BLOB_EXTENSION,
      encode: (value) => {
        if (!(value instanceof Uint8Array) || value.length < LEAST_BLOB_BYTES) return null;
        const hash = this.store(value);
        onStore?.(hash);
        return Buffer.from(hash, 'hex');
      },
      decode: (hash) => this.load(Buffer.from(hash).toString('hex')),
    });
    return codec;
  }

  private store(bytes: Uint8Array): string {
    const hash = hashOf(bytes);
    if (!this.database.first('SELECT 1 FROM blobs WHERE hash = ?', hash)) {
      this.database.run('INSERT INTO blobs VALUES (?, ?)', hash, deflateRawSync(bytes, { level: 1 }));
    }
    return hash;
  }

  private load(hash: string): Uint8Array {
    const row = this.database.first<{ deflated: ArrayBuffer }>(
      'SELECT deflated FROM blobs WHERE hash = ?',
      hash,
    );
    const bytes = row && inflateRawSync(row.deflated);
    if (!bytes || hashOf(bytes) !== hash) throw new Error('a source or a buffer is missing or altered');
    // A copy, as a Buffer may be a window on a pool that holds other data.
    return new Uint8Array(bytes);
  }
}

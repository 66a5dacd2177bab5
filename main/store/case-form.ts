// A case as the store and an export hold it. Its sources are bytes there, so that equal ones are kept once.
import { LRUCache } from 'lru-cache';
import { mapValues } from '@core/collections';
import { isStandIn, type KeptCase, measureOf, pointsOf } from '@core/history/history';
import { scopeOf } from '@core/history/scope';
import { inKeyOrder, inputsHashOf } from '@core/history/inputs';
import { listedDispatchOf } from '@core/present/dispatches';
import { type CaseResult, caseResultSchema, type Performed } from '@core/record/record';
import { bytesSchema, z } from '@core/schema';
import type { AdapterInfo, Kernel } from '@core/surface/main';
import { hashOf } from './blobs';

const HASH_DIGITS = 16;

const storedSchema = z.looseObject({
  kernel: z.looseObject({ sources: z.record(z.string(), bytesSchema), setup: z.string() }),
});

/** A sweep has the same sources in thousands of cases, so each is converted, and its array hashed, only once. */
function bySource<Form extends { length: number }>(convert: (text: string) => Form): LRUCache<string, Form> {
  return new LRUCache({
    max: 64,
    maxSize: 2 ** 24,
    sizeCalculation: ({ length }) => length + 1,
    memoMethod: convert,
  });
}
const encoded = bySource((text): Uint8Array => Buffer.from(text));
const quoted = bySource((text) => JSON.stringify(text));

export type Digest = Pick<
  KeptCase,
  | 'coverage'
  | 'measure'
  | 'kernelHash'
  | 'inputsHash'
  | 'unsizedHash'
  | 'valuesHash'
  | 'isEdited'
  | 'isTestRun'
  | 'isStandIn'
  | 'scope'
  | 'points'
  | 'dispatch'
>;

/** The setup is text, so that nothing a user wrote can be taken for a part of the format around it. */
export function toStored({ kernel, ...rest }: Pick<CaseResult, 'kernel'>): object {
  const sources = mapValues(kernel.sources, (text) => encoded.memo(text));
  return { ...rest, kernel: { ...kernel, sources, setup: JSON.stringify(kernel.setup) } };
}

export function fromStored(stored: unknown, upgrade = (result: CaseResult): CaseResult => result): Performed {
  const { kernel, ...rest } = storedSchema.parse(stored);
  const sources = mapValues(kernel.sources, (bytes) => Buffer.from(bytes).toString());
  const setup: unknown = JSON.parse(kernel.setup);
  const { request, ...result } = upgrade(
    caseResultSchema.parse({ ...rest, kernel: { ...kernel, sources, setup } }),
  );
  if (!request) throw new Error('it has no request');
  return { ...result, request };
}

export function digestOf(result: CaseResult, adapter: AdapterInfo): Digest {
  const { kernel, output, litmus, identity, isEdited, request } = result;
  const hash = (value: unknown): string => hashOf(JSON.stringify(value, inKeyOrder)).slice(0, HASH_DIGITS);
  const { subgroupSize, ...unsized } = kernel.setup;
  const written = output?.buffers.flatMap(({ name, after }) =>
    after ? [[name, hashOf(after)] as const] : [],
  );
  const hashes = written ? Object.fromEntries(written) : result.outputHashes;
  return {
    coverage: result.coverage,
    measure: measureOf(result),
    dispatch: listedDispatchOf(result),
    inputsHash: identity && inputsHashOf(kernel, mapValues(kernel.data, hashOf), result.problems),
    kernelHash: kernelHashOf(kernel),
    unsizedHash: identity && subgroupSize && kernelHashOf({ ...kernel, setup: unsized }),
    isEdited,
    isTestRun: identity && !isEdited && request?.task === 'run' && kernel.setup.stopAfter === undefined,
    isStandIn: isStandIn(result),
    scope: scopeOf(result, adapter),
    points: pointsOf(result),
    valuesHash: hashes && !litmus ? hash(hashes) : undefined,
  };
}

function kernelHashOf(kernel: Kernel): string {
  return hashOf(textOf(kernel)).slice(0, HASH_DIGITS);
}

/** Gives the kernel's JSON, with keys in order. Hashes from all versions are compared, so this text must never change. */
function textOf({ data, file, setup: whole, sources }: Kernel): string {
  const setup = { ...whole, fitInputs: whole.fitInputs || undefined };
  const opening = JSON.stringify({ data: mapValues(data, hashOf), file, setup }, inKeyOrder).slice(0, -1);
  const entries = Object.entries(inKeyOrder('', sources) as Kernel['sources']);
  return `${opening},"sources":{${entries.map(([name, text]) => `${JSON.stringify(name)}:${quoted.memo(text)}`).join()}}}`;
}

// What a report carries for its views: binary values as text that cannot end the element around it.
import { decode, encode } from '@msgpack/msgpack';
import { gunzipSync, gzipSync, strFromU8, strToU8 } from 'fflate';
import type { Rates } from './rates';
import type { CaseResult, Run, RunHeader } from './record';

export interface Payloads {
  case: { header: RunHeader; result: Omit<CaseResult, 'kernel'> };
  run: { run: Run; rates: Rates };
}

export function packPayload<Kind extends keyof Payloads>(payload: Payloads[Kind]): string {
  return btoa(strFromU8(gzipSync(encode(payload, { ignoreUndefined: true }), { mtime: 0 }), true));
}

export function unpackPayload<Kind extends keyof Payloads>(text: string): Payloads[Kind] {
  return decode(gunzipSync(strToU8(atob(text), true))) as Payloads[Kind];
}

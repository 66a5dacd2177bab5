// The data that a report embeds for its views. It is encoded as text that cannot end the HTML element around it.
import { decode, encode } from '@msgpack/msgpack';
import { gunzipSync, gzipSync, strFromU8, strToU8 } from 'fflate';
import type { Matrix } from './comparison/matrix';
import type { CaseAddress, KeptCase, TrendPoint } from './history';
import type { CaseResult, RunHeader } from '../record/record';

export interface ShownCase {
  header: RunHeader;
  result: Omit<CaseResult, 'kernel'>;
}

export interface Payloads {
  case: ShownCase & { previousProfile?: CaseResult['profile'] };
  pair: { before: ShownCase; after: ShownCase };
  overview: { cases: KeptCase[] };
  matrix: { matrix: Matrix };
  trend: { points: TrendPoint[] };
}

export function packPayload<Kind extends keyof Payloads>(payload: Payloads[Kind]): string {
  return btoa(strFromU8(gzipSync(encode(payload, { ignoreUndefined: true }), { mtime: 0 }), true));
}

export function unpackPayload<Kind extends keyof Payloads>(text: string): Payloads[Kind] {
  return decode(gunzipSync(strToU8(atob(text), true))) as Payloads[Kind];
}

/** The id of a case's section in a report. */
export function anchorOf({ run, position }: CaseAddress): string {
  return `case-${run}-${position}`;
}

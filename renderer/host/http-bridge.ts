import { decode, encode } from '@msgpack/msgpack';
import { refuse } from '@core/problem';
import type { AppEvent, Bridge, Reply } from '@main/api/contract';

const HOST_IS_GONE =
  'Lanescope has stopped on its machine, so nothing can be kept or saved. Start it again, and open the address that it prints.';

/** Addresses are relative, so that they carry the token in the page's path. */
export const httpBridge: Bridge = {
  async call(name, argument) {
    const body = new Blob([encode({ argument }, { ignoreUndefined: true })]);
    const response = await fetch(`api/${name}`, { method: 'POST', body }).catch(() => undefined);
    return response?.ok ? (decode(await response.arrayBuffer()) as Reply) : refuse(HOST_IS_GONE);
  },
  listen(listener) {
    new EventSource('events').onmessage = ({ data }: MessageEvent<string>): void =>
      listener(JSON.parse(data) as AppEvent);
  },
};

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join, resolve } from 'node:path';
import mime from 'mime';

export const PROGRAMS = resolve('tests/programs');

/** Serves tests/programs on loopback. No page may connect anywhere else, as on many real sites. */
export async function servePrograms() {
  const server = createServer(async (request, response) => {
    const name = basename(new URL(request.url!, 'http://localhost').pathname);
    const body = await readFile(join(PROGRAMS, name)).catch(() => undefined);
    const headers = {
      'content-type': mime.getType(name) ?? 'text/plain',
      'content-security-policy': "connect-src 'self'",
    };
    response.writeHead(body ? 200 : 404, headers).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, url: (name: string) => `http://127.0.0.1:${port}/${name}`, close: () => server.close() };
}

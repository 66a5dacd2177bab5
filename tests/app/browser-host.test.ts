import { request } from 'node:http';
import { join } from 'node:path';
import { decode, encode } from '@msgpack/msgpack';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { cliWith } from '../support/cli';

async function serve() {
  const cli = cliWith({ 'kernel/k.wgsl': '// k', 'secret.txt': 'secret' });
  const host = cli.start('serve', '--json');
  onTestFinished(async () => void (host.kill() && (await once(host, 'close'))));
  const url = new URL(JSON.parse(String(await once(host.stdout, 'data'))).url);
  const statusOf = (path: string, headers = {}) =>
    new Promise((resolve) =>
      request({ host: url.hostname, port: url.port, path, headers }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );
  const call = async (name: string, argument: unknown) =>
    decode(
      await (await fetch(`${url}api/${name}`, { method: 'POST', body: encode({ argument }) })).arrayBuffer(),
    );
  return { folder: cli.folder, url, statusOf, call };
}

test('it listens on loopback, and answers only its own page with the token', async () => {
  const { url, statusOf } = await serve();
  expect(url.hostname).toBe('127.0.0.1');
  expect(await statusOf(url.pathname)).toBe(200);
  expect(await statusOf('/')).toBe(403);
  expect(await statusOf(`/${'x'.repeat(url.pathname.length - 2)}/`)).toBe(403);
  expect(await statusOf(url.pathname, { Host: 'rebound.example' })).toBe(403);
  expect(await statusOf(url.pathname, { Origin: 'https://other.example' })).toBe(403);
  expect(await statusOf(`${url.pathname}..%2fmain%2fcli.js`)).toBe(404);
  expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'");
});

test('the page reaches only the folder of a kernel that is open', async () => {
  const { folder, call } = await serve();
  const kernel = join(folder, 'kernel/k.wgsl');
  const refusal = (message: RegExp) => ({ problems: [{ message: expect.stringMatching(message) }] });

  expect(await call('readBeside', { kernel, name: 'k.wgsl' })).toMatchObject(refusal(/is not open/));
  expect(await call('openKernel', { path: join(folder, 'secret.txt') })).toMatchObject(
    refusal(/not a \.wgsl/),
  );
  await call('openKernel', { path: kernel });
  expect(await call('readBeside', { kernel, name: 'k.wgsl' })).toEqual({
    result: new TextEncoder().encode('// k'),
  });
  expect(await call('readBeside', { kernel, name: '../secret.txt' })).toMatchObject(refusal(/outside/));
  expect(await call('writeBeside', { kernel, name: 'run.sh', text: '' })).toMatchObject(
    refusal(/neither WGSL nor a setup/),
  );
  expect(await call('readBeside', { kernel })).toMatchObject(refusal(/called wrongly/));
  expect(await call('constructor', {})).toMatchObject(refusal(/no such call/));
});

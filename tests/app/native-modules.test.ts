import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { decode, encode } from '@msgpack/msgpack';
import { expect, onTestFinished, test } from 'vitest';
import { cliWith } from '../support/cli';
import { fixtureText } from '../support/kernels';

const FILES = {
  'triple.wgsl': fixtureText('examples/triple.wgsl'),
  'race.wgsl': fixtureText('faults/missing-barrier.bug.wgsl'),
};
const NODE_OPTIONS = `--require ${JSON.stringify(resolve('tests/support/unloadable.cjs'))}`;
const cliWithout = (UNLOADABLE: string) => cliWith(FILES, { NODE_OPTIONS, UNLOADABLE });

test('where Dawn does not load, it says why and goes on with the reference', async () => {
  const cli = cliWithout('dawn.node');
  const cause = expect.stringMatching(/Dawn.* does not load.* It needs .*GLIBC_2\.34/s);
  const [run, check, onGpu] = await Promise.all([
    cli.run('run', 'triple.wgsl'),
    cli.run('check', 'race.wgsl'),
    cli.run('run', 'triple.wgsl', '--on', 'gpu'),
  ]);
  expect([run, check, onGpu]).toMatchObject([0, 1, 2].map((status) => ({ status, text: cause })));
  expect(run.stdout).toContain('CPU reference');
  expect(check.stdout).toContain('data-race');
});

test('where libsql does not load, it says why and runs without History', async () => {
  const cli = cliWithout('libsql');
  const cause = expect.stringMatching(/libsql.* does not load.*GLIBC_2\.34/s);
  const [run, report, runs] = await Promise.all([
    cli.run('check', 'triple.wgsl', '--junit', 'out.xml'),
    cli.run('run', 'triple.wgsl', '--on', 'reference', '--report', 'out.html'),
    cli.run('runs'),
  ]);
  expect([run, report, runs]).toMatchObject([0, 2, 2].map((status) => ({ status, text: cause })));
  expect(run.stdout).not.toContain('Kept');
  expect(String(cli.read('out.xml'))).toContain('<testcase');

  const host = cli.start('serve', '--json', 'triple.wgsl');
  onTestFinished(async () => void (host.kill() && (await once(host, 'close'))));
  const { url } = JSON.parse(String(await once(host.stdout, 'data')));
  const call = async (name: string) =>
    decode(await (await fetch(`${url}api/${name}`, { method: 'POST', body: encode({}) })).arrayBuffer());
  expect(await call('start')).toMatchObject({ result: { requested: [expect.stringContaining('triple')] } });
  expect(await call('storeStatus')).toMatchObject({ problems: [{ message: cause }] });
  expect(existsSync(cli.home)).toBe(false);
});

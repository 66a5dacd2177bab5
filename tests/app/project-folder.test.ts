import { symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { cliWith } from '../support/cli';

const SCALE = `#import gain
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
  // @assert data[id.x] < 100
  data[id.x] *= gain;
}`;
const PROJECT = {
  'project/kernels/scale.wgsl': SCALE,
  'project/kernels/scale.lanescope.json': JSON.stringify({
    includeFolders: ['../lib'],
    buffers: { data: { input: '@in.csv' } },
    expect: [{ buffer: 'data', values: [3, 6, 9] }],
  }),
  'project/kernels/in.csv': 'data\r\n1\r\n2\r\n3\r\n4\r\n',
  'project/lib/gain.wgsl': 'const gain = 3u;',
};

it('passes the worked examples', async () => {
  const folders = ['histogram', 'matrix-product', 'sort'].map((name) => resolve('examples', name));
  const { status, cases } = await cliWith().json('test', ...folders);
  expect([status, cases.map(({ verdict }: { verdict: string }) => verdict)]).toEqual([
    0,
    Array(9).fill('pass'),
  ]);
});

it('reads outside the folder that was named only with a flag, and never through a link', async () => {
  const cli = cliWith({ ...PROJECT, 'secret.wgsl': 'const gain = 3u;' });
  const refused = await cli.run('test', 'project/kernels');
  expect([refused.status, refused.text]).toEqual([2, expect.stringContaining('--root FOLDER')]);
  expect((await cli.run('run', 'project/kernels/scale.wgsl', '--root', 'project')).status).toBe(0);
  // Windows links a file only for an administrator.
  if (process.platform === 'win32') return;
  symlinkSync(join(cli.folder, 'secret.wgsl'), join(cli.folder, 'project/kernels/gain.wgsl'));
  expect((await cli.run('test', 'project')).text).toContain('gain.wgsl lies outside');
});

it('keeps an output as expected, with the flags that made it', async () => {
  const cli = cliWith({ 'scale.wgsl': SCALE, 'lib/gain.wgsl': 'const gain = ${GAIN};' });
  await cli.run(
    'run',
    'scale.wgsl',
    '-I',
    'lib',
    '-D',
    'GAIN=2u',
    '--fill',
    'iota',
    '--elements',
    '32',
    '--keep-expected',
  );
  expect((await cli.run('test', '.')).status).toBe(0);
  const changed = await cli.run('test', '.', '--define', 'GAIN=3u');
  expect([changed.status, changed.text]).toEqual([1, expect.stringContaining('31 of 32 values are wrong')]);
});

it('tests again when an include or a data file changes, and counts asserts', async () => {
  const cli = cliWith(PROJECT);
  const child = cli.start('test', 'project', '--watch');
  onTestFinished(() => void child.kill());
  let text = '';
  child.stdout.on('data', (chunk) => (text += chunk));
  const round = async (pattern: RegExp) => {
    await vi.waitFor(() => expect(text).toContain('Watching'), 30_000);
    expect(text).toMatch(pattern);
    text = '';
  };
  await round(/pass +kernels\/scale.wgsl/);
  writeFileSync(join(cli.folder, 'project/kernels/in.csv'), '1\n2\n3\n400');
  await round(/fail .*The assert/);
  writeFileSync(join(cli.folder, 'project/lib/gain.wgsl'), 'const gain = ;');
  await round(/error .*lib\/gain.wgsl:1:14/);
});

// From many machines to one report, through the command line.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { selectCases } from '@core/catalog/catalog';
import { newRun } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import { testAdapters } from '../../scripts/test-machine';
import { cliWith } from '../support/cli';
import { fixtureText } from '../support/kernels';
import { openStore, tripled } from '../support/runs';

const triple = fixtureText('examples/triple.wgsl');

/** A report without its script. */
const pageOf = (report: Buffer) => /<title>[^]*<\/main>/.exec(report.toString())![0];

test('shards from several adapters merge into one report, and a damaged file stores nothing', async () => {
  const [first, second = first] = testAdapters();
  const jobs = [
    { env: first.env, flags: ['--shard', '1/2'] },
    { env: first.env, flags: ['--shard', '2/2'] },
    { env: second.env, flags: [] },
  ];
  const files = await Promise.all(
    jobs.map(async ({ env, flags }) => {
      const machine = cliWith({}, env);
      await machine.run('test', 'convergence/nested-*scenario', ...flags);
      await machine.run('export', 'latest', '-o', 'run.lanescope');
      return join(machine.folder, 'run.lanescope');
    }),
  );

  const cli = cliWith({ 'cut.lanescope': 'lanescope-runs 1\nabc' });
  expect(await cli.json('import', ...files, 'cut.lanescope')).toMatchObject({
    status: 2,
    error: expect.stringContaining('cut.lanescope'),
  });
  expect((await cli.json('import', ...files)).added).toHaveLength(3);
  expect(await cli.json('import', ...files, '--report', 'fleet.html')).toMatchObject({
    status: 0,
    added: [],
  });
  expect(readdirSync(cli.folder).sort()).toEqual(['cut.lanescope', 'fleet.html', 'home']);

  const report = pageOf(cli.read('fleet.html'));
  expect(report).toContain(`3 runs on ${second === first ? '1 adapter' : '2 adapters'}`);
  expect(report).toContain('2 pass. Shards: All 2');
  expect(report).toContain('lanescope test &#39;convergence/nested-calls?scenario=4&#39; --on gpu');
});

test('compare exits with 1 on a regression, and rerun needs no files', async () => {
  const setup = JSON.stringify({ fill: '@in.bin', expect: [{ buffer: 'out', values: [3, 6, 9] }] });
  const cli = cliWith({
    'k.wgsl': triple,
    'k.lanescope.json': setup,
    'in.bin': new Uint8Array(Uint32Array.of(1, 2, 3).buffer),
  });
  const good = await cli.json('run', 'k.wgsl');
  const bad = await cli.json('run', 'k.wgsl', '--set', 'FACTOR=4');
  const { status, text } = await cli.run('compare', good.run, bad.run);
  expect(status).toBe(1);
  expect(text).toMatch(/broke +k\.wgsl +pass → fail[^]*out\[0\] was 3, and is 4[^]*\+ +"FACTOR": 4/);
  expect(await cli.json('compare', bad.run, good.run)).toMatchObject({
    status: 0,
    cases: [{ change: 'fixed' }],
  });

  for (const name of ['k.wgsl', 'k.lanescope.json', 'in.bin']) rmSync(join(cli.folder, name));
  expect(await cli.json('rerun', bad.run)).toMatchObject({
    status: 1,
    cases: [{ summary: bad.cases[0].summary }],
  });
  expect(await cli.json('compare', bad.run)).toMatchObject({ status: 0, cases: [{ change: 'same' }] });
});

test('a kernel that does 30 times the work is called slower', async () => {
  const cli = cliWith({
    'k.wgsl': `override TRIPS = 100u;
@group(0) @binding(0) var<storage, read_write> out: array<u32, 1024>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  for (var trip = 0u; trip < TRIPS; trip++) { out[id.x] = out[id.x] * 1664525 + trip; }
}`,
  });
  for (const trips of [100, 3000]) await cli.run('bench', 'k.wgsl', '--set', `TRIPS=${trips}`);
  expect(await cli.json('compare', 'latest~1')).toMatchObject({ status: 1, cases: [{ change: 'slower' }] });
});

test.runIf(process.platform !== 'win32')(
  "a report's command works in a shell, and the user's folders stay out",
  async () => {
    const name = "-it's $(echo x) <b>.wgsl";
    const cli = cliWith({ [name]: triple, 'in.bin': new Uint8Array(16).fill(7) });
    const setup = { $schema: join(cli.folder, 'schema.json'), fill: `@${join(cli.folder, 'in.bin')}` };
    writeFileSync(join(cli.folder, name.replace('.wgsl', '.lanescope.json')), JSON.stringify(setup));
    await cli.run('run', join(cli.folder, name));
    await cli.run('mark', 'latest', '--name', '</title><i>', '--note', '</script><img src=x>');
    await cli.run('report', 'latest', '-o', 'r.html');

    const report = pageOf(cli.read('r.html'));
    for (const text of [cli.folder, '</title><i>', '<img src=x>', '<b>.wgsl'])
      expect(report).not.toContain(text);
    expect(report).toContain('&lt;/script&gt;&lt;img src=x&gt;');
    const command = /class="command">(.*?)</
      .exec(report)![1]
      .replaceAll('&#39;', "'")
      .replaceAll('&lt;', '<')
      .replaceAll('&gt;', '>');
    const script = `lanescope() { "$NODE" "$CLI" "$@"; }; ${command} --json`;
    const env = {
      ...process.env,
      NODE: process.execPath,
      CLI: resolve('out/main/cli.js'),
      LANESCOPE_HOME: cli.home,
    };
    const printed = execFileSync('sh', ['-c', script], { cwd: cli.folder, env, encoding: 'utf8' });
    expect(JSON.parse(printed).cases).toMatchObject([{ id: name, verdict: 'pass' }]);
  },
);

test.each([
  ['the default catalog', false, 2e6],
  ['a tenth of a full sweep', true, 10e6],
])(
  'a report of %s keeps to its size though every case fails, and says what it leaves out',
  async (_, full, most) => {
    // The worst for size: the catalog's own kernels, each failing with values that do not compress.
    const failure = await tripled({ elements: 8192, fill: 'random', expect: [{ buffer: 'out', values: 1 }] });
    const cases = selectCases([], { full })
      .filter((_, position) => !full || position % 10 === 0)
      .map((entry, position) => ({
        ...failure,
        id: entry.id,
        kernel: position % 20 === 0 || !full ? entry.kernel() : failure.kernel,
        output: position < 150 ? failure.output : undefined,
      }));
    const cli = cliWith();
    openStore(cli.home).append(newRun('catalog', referenceAdapter()), cases);
    await cli.run('report', 'latest', '-o', 'r.html');

    const report = cli.read('r.html');
    expect(report.length).toBeLessThan(most);
    expect(report.length, 'it uses the room that it has').toBeGreaterThan(most * 0.7);
    expect(pageOf(report)).toMatch(/\d+ of [\d,]+ cases are given in full\. Left out are/);
    expect(pageOf(report)).toContain('Its values are left out');
  },
);

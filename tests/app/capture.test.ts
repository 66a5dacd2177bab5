import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findProducer } from '@core/capture/producer';
import { RunStore } from '@main/store/run-store';
import { cliWith } from '../support/cli';
import { PROGRAMS, servePrograms } from '../support/programs';

const node = (program: string, ...args: string[]) => [
  '--',
  process.execPath,
  join(PROGRAMS, program),
  ...args,
];

async function captured(args: string[], cli = cliWith()) {
  const { status, stdout, text } = await cli.run('capture', '--json', ...args);
  const document = JSON.parse(stdout);
  const cases = document.cases?.map(({ id, verdict }) => `${id} ${verdict}`);
  return { ...document, status, cases, output: text.slice(stdout.length), cli };
}

describe('a Node program', () => {
  test('is recorded through every trap of the API, and saved as tests that pass', async () => {
    const result = await captured(['--save', 'saved', ...node('traps.mjs')]);
    expect(result).toMatchObject({ status: 0, dispatches: 4, omitted: { invalid: 2 } });
    expect(result.cases).toEqual(['#3 both pass', '#4 both pass']);
    expect(result.output).toContain('traps ok');
    expect(await result.cli.json('test', 'saved')).toMatchObject({ status: 0, counts: { pass: 2 } });
  });

  test('prints the results and errors that it prints alone, and a value leads to its producer', async () => {
    const alone = spawnSync(process.execPath, [join(PROGRAMS, 'chain.mjs')], { encoding: 'utf8' }).stdout;
    const { output, findings, run, cli } = await captured(node('chain.mjs'));
    expect(alone).toContain('NaN');
    expect(output).toContain(alone);
    expect(findings).toMatchObject([{ kind: 'non-finite', line: 4 }]);

    const store = new RunStore(cli.home);
    onTestFinished(() => store.close());
    const read = (number: number) => {
      const found = store.read(run).cases.find(({ dispatch }) => dispatch!.number === number);
      return found && store.readCase(run, found.position);
    };
    // src[1] is what `fill` wrote, which `poke` had bound and left alone. src[2] is what `poke` changed.
    const producers = [0, 1, 2].map((scalar) => findProducer({ number: 4, buffer: 'src', scalar }, read));
    expect(producers).toEqual([
      undefined,
      { number: 2, buffer: 'dst', scalar: 0 },
      { number: 3, buffer: 'dst', scalar: 1 },
    ]);
  });

  test('may read textures that it rendered', async () => {
    const { cases } = await captured(node('textures.mjs'));
    expect(cases).toHaveLength(9);
    expect(cases.filter((line) => !line.endsWith('pass'))).toEqual(['#7 levels unchecked']);
  });

  test.each([
    ['threads', { status: 0, verdict: 'pass', cases: ['#1 thread pass', '#2 main pass', '#3 last pass'] }],
    ['exit', { verdict: 'unchecked', cases: ['#1 main pass'], omitted: { unsent: 1 } }],
    ['crash', { status: 2, verdict: 'error', cases: ['#1 main pass'], omitted: { unsent: 1 } }],
    ['idle', { status: 2, error: expect.stringContaining('submitted no dispatch') }],
  ])('that ends by "%s" keeps what was recorded, and names what was not', async (ending, expected) => {
    expect(await captured(node('endings.mjs', ending))).toMatchObject(expected);
  });

  test('is narrowed by --skip, --count and --only', async () => {
    const chosen = await captured(['--skip', '1', '--count', '2', '--only', 'ROOT', ...node('chain.mjs')]);
    expect(chosen.cases).toEqual(['#4 root pass', '#5 root pass']);
  });

  test.skipIf(process.platform === 'win32')('that is interrupted keeps its dispatches', async () => {
    const cli = cliWith();
    const child = cli.start('capture', '--count', '5', ...node('endings.mjs', 'forever'));
    let text = '';
    child.stdout.on('data', (bytes) => (text += bytes));
    await vi.waitFor(() => expect(text).toContain('counted'), 30_000);
    child.kill('SIGINT');
    await once(child, 'close');
    expect(text).toContain('The program was interrupted.');
    expect(text).toMatch(/pass +main +1 pass/);
  });
});

describe('a page', () => {
  async function capturedPage(page: string, ...flags: string[]) {
    const server = await servePrograms();
    onTestFinished(() => void server.close());
    return captured(['--headless', ...flags, server.url(page)]);
  }

  test('is recorded in its frames and workers, and can see nothing of Lanescope', async () => {
    const { cases, output } = await capturedPage('places.html', '--until', 'finished');
    const places = ['canvas', 'page', 'frame', 'foreign-frame', 'worker', 'nested-worker', 'shared-worker'];
    expect(cases).toEqual(places.map((place, index) => `#${index + 1} ${place} pass`));
    expect(output).toContain('finished undefined undefined undefined');
  });
});

// Pages as people have them: in a browser that is open already, behind a development server, and with interruptions.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findBrowsers } from '../../main/machine/browsers';
import { asArguments, hasGpuDevice, webGpuSwitches } from '../../main/machine/switches';
import { cliWith } from '../support/cli';
import { folderWith } from '../support/folder';
import { PROGRAMS, servePrograms } from '../support/programs';

const [BROWSER] = findBrowsers();
const kernelsOf = ({ cases }) => cases.map(({ id }) => id.replace(/^#\d+ /, '')).sort();

async function served() {
  const server = await servePrograms();
  onTestFinished(() => void server.close());
  return server;
}

function scripts(files) {
  const folder = folderWith(files);
  for (const name of Object.keys(files)) chmodSync(join(folder, name), 0o755);
  return folder;
}

test('dialogs and worklets do not stop a page, in the next browser if the first dies', async () => {
  const bin = scripts({
    chromium: '#!/bin/sh\necho "No usable sandbox!" >&2; touch "$0.tried"; exit 1',
    'chromium-browser': `#!/bin/sh\nexec "${BROWSER}" "$@"`,
  });
  const cli = cliWith({}, { PATH: bin + delimiter + process.env.PATH, LANESCOPE_BROWSER: '' });
  const url = (await served()).url('interruptions.html');
  const { status, text } = await cli.run(
    'capture',
    '--headless',
    '--until',
    'finished',
    '--seconds',
    '30',
    url,
  );
  expect(text).toContain('alert (accepted): hello');
  expect(text).toContain('answers: false null');
  expect(status).toBe(0);
  expect(readFileSync(join(bin, 'chromium.tried'), 'utf8')).toBe('');
});

describe('a development server with a certificate of its own', () => {
  async function serveSecurely(answer) {
    const folder = folderWith({});
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert';
    execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'ignore' });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
    const server = createServer({ key, cert }, async ({ url }, response) => {
      const body = await answer(url);
      response.writeHead(200, { 'content-type': url === '/' ? 'text/html' : 'text/javascript' }).end(body);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    return (server.address() as AddressInfo).port;
  }

  test('opens on localhost, and each reload has the lines of its own source map', async () => {
    const cli = cliWith();
    let edits = 0;
    let onMapRead;
    const mapRead = new Promise((resolve) => (onMapRead = resolve));
    const port = await serveSecurely(async (path) => {
      if (path === '/') return '<script type="module" src="/app.js"></script>';
      if (path === '/node_modules/kit.mjs') return readFileSync(join(PROGRAMS, 'kit.mjs'));
      // All of the script's second line is line 2 of the source, and after the edit line 4.
      const mappings = edits ? ';AAGA' : ';AACA';
      if (path === '/app.js.map') {
        onMapRead();
        return JSON.stringify({ version: 3, sources: ['app.ts'], mappings });
      }
      if (path === '/edit') return mapRead.then(() => String(edits++));
      const next = edits ? "console.log('finished')" : "await fetch('/edit'); location.reload()";
      return `import { countUp } from '/node_modules/kit.mjs';\nawait countUp('edit${edits}');\n${next}\n//# sourceMappingURL=app.js.map`;
    });
    const result = await cli.json(
      'capture',
      '--headless',
      '--until',
      'finished',
      '--seconds',
      '30',
      `https://localhost:${port}/`,
    );
    expect(result.status).toBe(0);
    expect(result.cases.map(({ dispatch }) => dispatch.host)).toMatchObject([
      { file: 'app.ts', line: 2 },
      { file: 'app.ts', line: 4 },
    ]);
  });

  test('is refused under any other name', async () => {
    const asked = vi.fn(() => '');
    const port = await serveSecurely(asked);
    const bin = scripts({
      browser: `#!/bin/sh\nexec "${BROWSER}" --no-proxy-server '--host-resolver-rules=MAP app.test 127.0.0.1' "$@"`,
    });
    const cli = cliWith({}, { LANESCOPE_BROWSER: join(bin, 'browser') });
    const { status, text } = await cli.run(
      'capture',
      '--headless',
      '--seconds',
      '30',
      `https://app.test:${port}/`,
    );
    expect(text).toMatch(/ERR_CERT_.*Only a server on localhost/);
    expect(status).toBe(2);
    expect(asked).not.toHaveBeenCalled();
  });
});

describe('a browser that Playwright is driving', () => {
  const RESULT = '01230123';

  async function running() {
    const profile = folderWith({});
    const switches = webGpuSwitches({
      platform: process.platform,
      hasGpuDevice: hasGpuDevice(),
      usesX11: false,
      isHeadless: true,
    });
    const args = [...asArguments(switches), '--remote-debugging-port=0'];
    const context = await chromium.launchPersistentContext(profile, { executablePath: BROWSER, args });
    onTestFinished(() => context.close());
    const [port, path] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
    const server = await served();
    const url = (name) => server.url(`tab.html?${name}`);
    async function open(name, page?) {
      page ??= await context.newPage();
      await page.goto(url(name));
      await page.waitForFunction((title) => document.title === title, RESULT);
      return page;
    }
    return { http: `http://127.0.0.1:${port}`, ws: `ws://127.0.0.1:${port}${path}`, url, open, context };
  }

  async function connected(...args) {
    const child = cliWith().start('capture', '--json', '--connect', ...args);
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    const ending = Promise.all([child.stdout.toArray(), once(child, 'close')]);
    const hears = (text) => vi.waitFor(() => expect(said).toContain(text), 30_000);
    await hears('Connected');
    const result = ending.then(([stdout, [status]]) => ({ ...JSON.parse(stdout.join('')), status, said }));
    return { hears, result };
  }

  const isUntouched = (page) =>
    page.evaluate(() => !Object.keys(globalThis).some((name) => name.startsWith('__lanescope')));

  test('has only the chosen pages recorded, and all of them work afterwards', async () => {
    const { http, url, open } = await running();
    const [mine, other] = [await open('mine-old'), await open('other-old')];
    const { hears, result } = await connected(http, url('mine'), '--reload', '--until', 'finished mine-new');
    await hears('finished mine-old');
    const stranger = await open('other-new');
    expect([await isUntouched(other), await isUntouched(stranger), await isUntouched(mine)]).toEqual([
      true,
      true,
      false,
    ]);
    await open('mine-new', stranger);
    const capture = await result;
    expect(kernelsOf(capture)).toEqual(['mine-new', 'mine-new-worker', 'mine-old', 'mine-old-worker']);
    expect(capture.status).toBe(0);
    expect(capture.said).not.toContain('other');
    for (const page of [mine, other, await open('later')]) expect(await page.evaluate('work()')).toBe(RESULT);
  });

  test('has its new tabs recorded if no address is given, and a page that is never reloaded is a gap', async () => {
    const { ws, url, open, context } = await running();
    const old = await open('old');
    const first = await connected(ws, '--until', 'finished new');
    await open('old-too', old);
    // The browser holds no new tab back, so on a busy machine a page that opens at once can outrun the recorder.
    const tab = await context.newPage();
    await vi.waitFor(async () => expect(await isUntouched(tab)).toBe(false), 30_000);
    await open('new', tab);
    expect(kernelsOf(await first.result)).toEqual(['new', 'new-worker']);

    const second = await connected(ws, url('old'), '--until', 'finished old-third');
    await second.hears('Reload it');
    await open('old-third', await open('elsewhere'));
    expect(await second.result).toMatchObject({
      status: 3,
      coverage: { gaps: [{ message: expect.stringContaining('never reloaded') }] },
    });
  });

  test('has a tab that opens straight at an address recorded, though the browser does not hold it back', async () => {
    const { http, url } = await running();
    const { result } = await connected(http, '--reload', '--until', 'finished straight');
    await fetch(`${http}/json/new?${url('straight')}`, { method: 'PUT' });
    const capture = await result;
    expect(kernelsOf(capture)).toEqual(['straight', 'straight-worker']);
    expect(capture.status).toBe(0);
  });

  test('is not mistaken for another server, whose address may hold a secret', async () => {
    const { port } = await served();
    for (const scheme of ['http', 'ws']) {
      const { status, text } = await cliWith().run(
        'capture',
        '--connect',
        `${scheme}://127.0.0.1:${port}/?token=secret`,
      );
      expect(text).toContain(`No browser answers at 127.0.0.1:${port}`);
      expect(text).not.toContain('secret');
      expect(status).toBe(2);
    }
  });
});

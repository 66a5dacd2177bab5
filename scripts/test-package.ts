// Packages the app for Linux and uses it away from the checkout: runs a kernel, restarts, and finds the run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, expect as quickExpect, type Page } from '@playwright/test';
import { findElectron } from '../main/machine/electron-binary';
import { ensureDisplay } from '../tests/e2e/display';

const expect = quickExpect.configure({ timeout: 30_000 });
const folder = mkdtempSync(join(tmpdir(), 'lanescope-package-'));

function pack(): void {
  const electron = findElectron();
  const dist = electron ? [`--config.electronDist=${dirname(electron)}`] : [];
  const target = ['--linux', 'dir', '--x64', `--config.directories.output=${folder}`];
  execFileSync('npm', ['run', 'package', '--', ...target, ...dist], { stdio: 'inherit' });
}

/** The fuses turn Node's inspector off, so the page is reached through Chromium's. */
async function inPackagedApp(files: string[], use: (page: Page) => Promise<void>): Promise<void> {
  const switches = ['--no-sandbox', '--remote-debugging-port=0'];
  const app = spawn(join(folder, 'linux-unpacked/lanescope'), [...switches, ...files], {
    cwd: folder,
    env: { ...process.env, LANESCOPE_HOME: join(folder, 'home') },
  });
  const ended = once(app, 'exit');
  try {
    for await (const line of createInterface(app.stderr)) {
      const address = /ws:\/\/\S+/.exec(line)?.[0];
      if (!address) continue;
      const [context] = (await chromium.connectOverCDP(address)).contexts();
      return await use(context.pages().at(0) ?? (await context.waitForEvent('page')));
    }
    throw new Error('The packaged app did not start.');
  } finally {
    app.kill();
    await ended;
  }
}

try {
  pack();
  await ensureDisplay();
  copyFileSync('tests/kernels/examples/triple.wgsl', join(folder, 'triple.wgsl'));
  const storedRun = async (page: Page): Promise<void> => {
    await page.getByRole('tab', { name: 'History' }).click();
    await expect(page.getByRole('treeitem', { name: /^pass.*triple\.wgsl/ })).toBeVisible();
  };
  await inPackagedApp(['triple.wgsl'], async (page) => {
    await expect(page.getByRole('contentinfo')).toContainText('subgroup');
    await page.getByRole('button', { name: 'Run', exact: true }).click();
    await expect(page.getByRole('status', { name: 'Verdict' })).toContainText('match the reference');
    await storedRun(page);
  });
  await inPackagedApp([], storedRun);
  console.log('The packaged app ran a kernel, and found the run after a restart.');
} finally {
  rmSync(folder, { recursive: true });
}

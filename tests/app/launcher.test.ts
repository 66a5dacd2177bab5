import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { profileFolder } from '@main/machine/browsers';
import { cliWith } from '../support/cli';
import { folderWith } from '../support/folder';

const onLinux = test.runIf(process.platform === 'linux');

/** What `lanescope` prints, with this shell script for Electron, by the time that it has fallen back to an address. */
async function launchWith(script: string, DISPLAY: string) {
  const dist = folderWith({ electron: `#!/bin/sh\n${script}` });
  chmodSync(join(dist, 'electron'), 0o755);
  const env = { ELECTRON_OVERRIDE_DIST_PATH: dist, LANESCOPE_BROWSER: 'none', DISPLAY, WAYLAND_DISPLAY: '' };
  const child = cliWith({}, env).start();
  onTestFinished(async () => void (child.kill() && (await once(child, 'close'))));
  let text = '';
  for (const output of [child.stdout, child.stderr]) output.on('data', (part) => (text += part));
  await expect.poll(() => text, { timeout: 60_000 }).toContain('Lanescope is at http://127.0.0.1');
  return () => text;
}

onLinux("Electron's own error is shown, and the app is served instead", async () => {
  const printed = await launchWith('echo "libgtk-3.so.0 is missing" >&2; exit 127', ':0');
  await expect.poll(printed).toContain('stopped with an error (127).\n  libgtk-3.so.0 is missing');
});

onLinux('with no display, Electron is left alone', async () => {
  const printed = await launchWith('exit 1', '');
  expect(printed()).toContain('There is no display');
  expect(printed()).not.toContain('Electron');
});

onLinux("a snap's profile lies where the snap may write", () => {
  expect(profileFolder('/snap/bin/chromium', '.hidden')).toBe(`${homedir()}/snap/chromium/common/lanescope`);
  expect(profileFolder('/usr/bin/google-chrome', '.hidden')).toBe('.hidden');
});

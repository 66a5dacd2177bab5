// Electron has no headless mode, so where there is no display the tests start one of their own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import which from 'which';
import { hasDisplay } from '../../main/machine/display';

export const canShowWindows = () => hasDisplay() || which.sync('Xvfb', { nothrow: true }) !== null;

/** The display lasts as long as this process. */
export async function ensureDisplay() {
  if (hasDisplay()) return;
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1080x24', '-noreset'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => server.kill());
  process.env.DISPLAY = `:${String(await once(server.stdout, 'data')).trim()}`;
  server.unref();
  (server.stdout as Socket).unref();
}

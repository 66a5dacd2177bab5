// A browser for one capture, with a new profile, driven over a pipe so that no port is opened.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Browser, ConnectOptions } from 'puppeteer-core';
import { messageOf, refuse } from '@core/problem';
import type { Runtime } from '@core/surface/capture';
import { findBrowsers } from '../machine/browsers';
import { builtFile } from '../machine/build';
import { hasDisplay } from '../machine/display';
import { findElectron } from '../machine/electron-binary';
import { asArguments, hasGpuDevice, webGpuSwitches, x11Arguments } from '../machine/switches';
import { CAPTURED_PAGE_SWITCH } from './subject';

/** Without a GPU, a page that presents to a canvas loses its device unless the compositor is on SwiftShader too. */
const SOFTWARE_COMPOSITING = {
  'use-angle': 'swiftshader',
  'use-vulkan': 'swiftshader',
  'enable-features': 'Vulkan',
};

/** Puppeteer would let each new worker run before the recorder is in it, and would resize pages. */
export const ONLY_THE_BROWSER: ConnectOptions = {
  defaultViewport: null,
  targetFilter: (target) => String(target.type()) === 'browser',
};

export interface PageBrowser {
  browser: Browser;
  isHeadless: boolean;
  runtime: Runtime;
  close: () => Promise<void>;
}

/** An installed browser may not start, as Chromium does not where Ubuntu denies it a sandbox. The next is then tried. */
export async function launchBrowser(wantsHeadless: boolean): Promise<PageBrowser> {
  const failures: string[] = [];
  for (const path of candidates()) {
    try {
      return await launchAt(path, wantsHeadless);
    } catch (error) {
      failures.push(`${path} did not start: ${messageOf(error)}`);
    }
  }
  return refuse(
    failures.join('\n') ||
      'Capturing a page takes Chrome, Chromium, Edge or Brave. Install one, or name it in LANESCOPE_BROWSER.',
  );
}

function candidates(): string[] {
  const installed = findBrowsers();
  if (process.env.LANESCOPE_BROWSER && installed.length > 0) return installed;
  return process.versions.electron
    ? [process.execPath, ...installed]
    : installed.concat(findElectron() ?? []);
}

async function launchAt(executablePath: string, wantsHeadless: boolean): Promise<PageBrowser> {
  const isElectron = executablePath === process.execPath || /^electron/i.test(basename(executablePath));
  const headless = wantsHeadless || !hasDisplay();
  const x11 = x11Arguments();
  const machine = {
    platform: process.platform,
    hasGpuDevice: hasGpuDevice(),
    usesX11: x11.length > 0,
    isHeadless: headless,
  };
  const isSoftware = machine.platform === 'linux' && !machine.hasGpuDevice;
  const flags = asArguments({ ...webGpuSwitches(machine), ...(isSoftware && SOFTWARE_COMPOSITING) });

  const profile = mkdtempSync(join(tmpdir(), 'lanescope-profile-'));
  const removeProfile = (): void => {
    process.off('exit', removeProfile);
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', removeProfile);
  const { launch } = await import('puppeteer-core');
  const browser = await launch({
    executablePath,
    headless,
    pipe: true,
    waitForInitialPage: false,
    ...ONLY_THE_BROWSER,
    ignoreDefaultArgs: isElectron,
    args: [
      ...flags,
      `--user-data-dir=${profile}`,
      '--disable-back-forward-cache',
      '--allow-insecure-localhost',
      // Chromium refuses to start as root with its sandbox.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...(isElectron ? electronArguments(headless) : []),
      ...(headless ? [] : x11),
    ],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  }).catch((error: unknown) => {
    removeProfile();
    throw error;
  });
  return {
    browser,
    isHeadless: headless,
    runtime: { runtime: `${await browser.version()}, captured`, flags },
    close: () => browser.close().finally(removeProfile),
  };
}

/** A second Electron, which is Lanescope in name only: see electron/captured-page.ts. */
function electronArguments(isHidden: boolean): string[] {
  const isPackaged = builtFile('').includes('.asar');
  return [
    `--${CAPTURED_PAGE_SWITCH}=${isHidden ? 'hidden' : 'shown'}`,
    ...(hasDisplay() ? x11Arguments() : ['--ozone-platform=headless']),
    ...(isPackaged ? [] : [builtFile('..')]),
  ];
}

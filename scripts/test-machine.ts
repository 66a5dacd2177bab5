// The browser, the display and the software adapters that the tests run on.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';
import { findBrowsers, findSwiftShader } from '../main/machine/browsers.ts';
import { hasDisplay } from '../main/machine/display.ts';

const LAVAPIPE_PREFIX = resolve('.cache/lavapipe');
const LAVAPIPE_MANIFEST = `${LAVAPIPE_PREFIX}/share/vulkan/icd.d/lvp_icd.x86_64.json`;

export interface TestAdapter {
  name: string;
  /** What makes Dawn choose it. */
  env: Record<string, string>;
}

/** Off Linux, or with LANESCOPE_TEST_ADAPTER=system, the tests take the machine's own adapter. */
export function testAdapters(): TestAdapter[] {
  const swiftShader = findSwiftShader(findBrowsers());
  if (process.env.LANESCOPE_TEST_ADAPTER === 'system' || process.platform !== 'linux' || !swiftShader)
    return [{ name: 'system', env: {} }];
  const lavapipeSizes = existsSync(LAVAPIPE_MANIFEST) ? [8, 16] : [];
  return [
    { name: 'swiftshader-4', env: { VK_ICD_FILENAMES: swiftShader } },
    ...lavapipeSizes.map((size) => ({
      name: `lavapipe-${size}`,
      env: {
        VK_ICD_FILENAMES: LAVAPIPE_MANIFEST,
        LP_NATIVE_VECTOR_WIDTH: String(32 * size),
        // Mesa's cache would hand one width the texture code that it compiled for another.
        MESA_SHADER_CACHE_DIR: resolve(`.cache/mesa-shaders-${size}`),
      },
    })),
  ];
}

function isInstalled(command: string): boolean {
  return which.sync(command, { nothrow: true }) !== null;
}

function hasVulkanLoader(): boolean {
  return execSync('/sbin/ldconfig -p', { encoding: 'utf8' }).includes('libvulkan.so.1');
}

/** Installs what is missing. Returns what the user must do instead, where that takes rights or tools. */
export function equipMachine(): string | undefined {
  const isLinux = process.platform === 'linux';
  const needed = [
    ...(findBrowsers().length === 0 ? ['chromium'] : []),
    ...(isLinux && !hasVulkanLoader() ? ['libvulkan1'] : []),
  ];
  // Without it the end-to-end tests still run, in the browser host.
  const wanted = hasDisplay() || isInstalled('Xvfb') ? needed : [...needed, 'xvfb'];
  const install = `apt-get update && apt-get install -y ${wanted.join(' ')}`;
  if (wanted.length > 0 && isInstalled('apt-get') && process.getuid?.() === 0) {
    console.log(`Installing ${wanted.join(', ')}…`);
    execSync(install, { stdio: ['ignore', 'ignore', 'inherit'] });
  } else if (needed.length > 0) {
    return isInstalled('apt-get')
      ? `Run this once: sudo sh -c '${install}'`
      : `Install Chromium or Google Chrome${isLinux ? ', and the Vulkan loader' : ''}.`;
  }

  if (!isLinux || process.arch !== 'x64' || existsSync(LAVAPIPE_MANIFEST)) return undefined;
  if (isInstalled('micromamba')) {
    console.log('Installing Lavapipe…');
    execFileSync('micromamba', [
      'create',
      '-qy',
      '-p',
      LAVAPIPE_PREFIX,
      '-c',
      'conda-forge',
      'mesa-lavapipe',
    ]);
  } else {
    console.log('Subgroup sizes 8 and 16 are left out: they need Lavapipe, which micromamba installs.');
  }
  return undefined;
}

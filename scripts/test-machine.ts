// The browser and the software adapters that the tests run on.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';
import { findBrowsers, findSwiftShader } from '../main/machine/browsers.ts';

const LAVAPIPE_PREFIX = resolve('.cache/lavapipe');
const LAVAPIPE_MANIFEST = `${LAVAPIPE_PREFIX}/share/vulkan/icd.d/lvp_icd.x86_64.json`;
const DEBIAN_INSTALL = 'apt-get update && apt-get install -y chromium libvulkan1';

export interface TestAdapter {
  name: string;
  /** What makes Dawn choose it. */
  env: Record<string, string>;
}

/** Off Linux, or with LANESCOPE_TEST_ADAPTER=system, the tests take the machine's own adapter. */
export function testAdapters(): TestAdapter[] {
  const swiftShader = findSwiftShader(findBrowsers());
  if (process.env.LANESCOPE_TEST_ADAPTER === 'system' || !swiftShader) return [{ name: 'system', env: {} }];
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

function hasVulkanLoader(): boolean {
  return execSync('/sbin/ldconfig -p', { encoding: 'utf8' }).includes('libvulkan.so.1');
}

/** Installs what is missing. Returns what the user must do instead, where that takes rights or tools. */
export function equipMachine(): string | undefined {
  const isLinux = process.platform === 'linux';
  if (findBrowsers().length === 0 || (isLinux && !hasVulkanLoader())) {
    if (!which.sync('apt-get', { nothrow: true })) {
      return `Install Chromium or Google Chrome${isLinux ? ', and the Vulkan loader' : ''}.`;
    }
    if (process.getuid?.() !== 0) return `Run this once: sudo sh -c '${DEBIAN_INSTALL}'`;
    console.log('Installing Chromium and the Vulkan loader…');
    execSync(DEBIAN_INSTALL, { stdio: ['ignore', 'ignore', 'inherit'] });
  }

  if (!isLinux || process.arch !== 'x64' || existsSync(LAVAPIPE_MANIFEST)) return undefined;
  if (which.sync('micromamba', { nothrow: true })) {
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

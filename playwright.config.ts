import { defineConfig } from '@playwright/test';
import { hasDisplay } from './main/machine/display';
import { BEST_HOST, type Host } from './tests/e2e/app';

// Each line of the report names its host. A test tagged @browser runs in both, and one tagged @electron only there.
const inElectron = [
  { name: 'electron', use: { host: 'electron' as const } },
  { name: 'browser', use: { host: 'browser' as const }, grep: /@browser/ },
];
const withoutElectron = [{ name: 'browser', use: { host: 'browser' as const }, grepInvert: /@electron/ }];

export default defineConfig<{ host: Host }>({
  testDir: 'tests/e2e',
  // Each worker starts an Xvfb of its own. On a real display they would take each other's focus.
  workers: hasDisplay() ? 1 : 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { actionTimeout: 20_000 },
  reporter: 'list',
  projects: BEST_HOST === 'electron' ? inElectron : withoutElectron,
});

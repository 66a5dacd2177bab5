import { defineConfig } from 'vitest/config';
import { alias } from './aliases.ts';
import { testAdapters } from './scripts/test-machine.ts';

const adapters = testAdapters();
/** The third adapter is the second at another subgroup size, so it runs only what a size can change. */
const BY_SUBGROUP_SIZE = '{arithmetic,convergence,random-flow,reference-random,scan,semantics}';

export default defineConfig({
  resolve: { alias },
  test: {
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 60_000,
    setupFiles: ['tests/support/seed.ts'],
    projects: [
      { extends: true, test: { name: 'unit', include: ['tests/unit/**/*.test.ts'] } },
      // These need an adapter, and any one will do.
      { extends: true, test: { name: 'app', include: ['tests/app/**/*.test.ts'], env: adapters[0].env } },
      ...adapters.map(({ name, env }, index) => ({
        extends: true as const,
        test: { name, env, include: [`tests/gpu/${index < 2 ? '*' : BY_SUBGROUP_SIZE}.test.ts`] },
      })),
    ],
  },
});

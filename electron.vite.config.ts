import { defineConfig } from 'electron-vite';
import { alias } from './aliases.ts';

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      // Only the native modules stay outside the bundle, which then starts in a fraction of the time.
      externalizeDeps: false,
      rolldownOptions: {
        input: { cli: 'main/cli/entry.ts' },
        external: ['webgpu', 'libsql'],
      },
    },
  },
});

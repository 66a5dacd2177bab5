import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';
import { alias } from './aliases.ts';

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      // Only the native modules stay outside the bundle, which then starts in a fraction of the time.
      externalizeDeps: false,
      rolldownOptions: {
        input: { electron: 'main/electron/entry.ts', cli: 'main/cli/entry.ts' },
        external: ['webgpu', 'libsql'],
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    resolve: { alias },
    build: {
      // A sandboxed preload must be one CommonJS file.
      externalizeDeps: false,
      rolldownOptions: { input: 'preload/index.ts', output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'renderer',
    resolve: { alias },
    plugins: [vue()],
    worker: { format: 'es' },
    build: { minify: true, chunkSizeWarningLimit: 5000, rolldownOptions: { input: 'renderer/index.html' } },
  },
});

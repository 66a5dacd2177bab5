import { defineConfig } from 'vite';
import { alias } from '../aliases.ts';

export default defineConfig({
  resolve: { alias },
  ssr: { noExternal: true, external: ['webgpu', 'libsql', '@playwright/test', 'vite'] },
  build: { ssr: 'bench/main.ts', outDir: '.cache/bench' },
});

// The views that a report inlines, as one classic script and one style sheet.
import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';
import { alias } from './aliases.ts';

export default defineConfig({
  resolve: { alias },
  plugins: [vue({ features: { optionsAPI: false } })],
  define: { 'process.env.NODE_ENV': '"production"' },
  build: {
    outDir: 'out/report',
    // Older targets would rewrite light-dark(), which the canvas palette reads.
    cssTarget: 'esnext',
    lib: {
      entry: 'renderer/report/viewer.ts',
      formats: ['iife'],
      name: 'viewer',
      fileName: () => 'viewer.js',
      cssFileName: 'viewer',
    },
  },
});

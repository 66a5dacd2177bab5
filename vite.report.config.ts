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
    // A view takes a helper from a module of core/, and must not get the WGSL parser that its neighbours import.
    rolldownOptions: { treeshake: { moduleSideEffects: (id) => /\.css$|\.vue/.test(id) } },
    lib: {
      entry: 'renderer/report/viewer.ts',
      formats: ['iife'],
      name: 'viewer',
      fileName: () => 'viewer.js',
      cssFileName: 'viewer',
    },
  },
});

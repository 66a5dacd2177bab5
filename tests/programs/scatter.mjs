// `root` reverses its input, of which only the second value is negative. Eight dispatches before it leave that alone.
import { bufferOf, kernel, read, submit } from './kit.mjs';

const levels = bufferOf(Float32Array.of(1, -4, 9, 16));
const roots = bufferOf(16);
const raise = kernel(
  'raise',
  ['var<storage, read_write> levels: array<f32>'],
  'if i == 0u { levels[0] += 1.0; }',
);
const root = kernel(
  'root',
  ['var<storage> levels: array<f32>', 'var<storage, read_write> roots: array<f32>'],
  'roots[3u - i] = sqrt(levels[i]);',
);
submit(...Array(8).fill(raise([levels])), root([levels, roots]));
await read(roots);

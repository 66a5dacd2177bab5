// Three layers with one shader text take logarithms in turn, and the last makes a NaN of it. In `passes`, they share
// one pipeline, and only their passes have labels.
import { bufferOf, device, kernel, read, submit } from './kit.mjs';

const variables = ['var<storage> a: array<f32>', 'var<storage, read_write> b: array<f32>'];
const buffers = [bufferOf(new Float32Array(4).fill(2)), bufferOf(16), bufferOf(16), bufferOf(16)];
const layerOf = (label) => kernel(label, variables, '\nb[i] = log(a[i]);\n');
const shared = process.argv.includes('passes') && layerOf('');
const inPass = (label, step) => (encoder) =>
  step({ beginComputePass: () => encoder.beginComputePass({ label }) });

submit(
  ...['encoder', 'middle', 'decoder'].map((label, at) =>
    inPass(label, (shared || layerOf(label))(buffers.slice(at, at + 2))),
  ),
);
await read(buffers[3]);
device.destroy();

// Values that pass from dispatch to dispatch, and a large input that changes in every way that it can.
import { bufferOf, device, kernel, read, submit } from './kit.mjs';

const [INPUT, OUTPUT] = ['var<storage> src: array<f32>', 'var<storage, read_write> dst: array<f32>'];
const fill = kernel('fill', [OUTPUT], 'dst[i] = f32(i) + 1.0;');
const poke = kernel('poke', [OUTPUT], 'if i == 1u { dst[1] = -dst[1]; }');
const root = kernel('root', [INPUT, OUTPUT], 'dst[i] = sqrt(src[i]);');
const [small, large, out] = [bufferOf(16), bufferOf(2 ** 17), bufferOf(16)];
const results = [];
const take = async () => {
  submit(root([large, out]));
  results.push(await read(out, Float32Array));
};

await take();
submit(fill([small]), poke([small]), (encoder) => encoder.copyBufferToBuffer(small, 0, large, 4, 16));
await take();
device.queue.writeBuffer(large, 0, Float32Array.of(4, 9, 16, 25));
await take();

device.pushErrorScope('validation');
submit(fill([large]), fill([small], 70_000));
await take();
console.log((await device.popErrorScope())?.message.split('\n')[0]);

submit((encoder) => encoder.clearBuffer(large, 0, 8), root([large, out]), fill([large]), root([large, out]));
results.push(await read(out, Float32Array));

// A copy from a buffer without COPY_SRC is an error, though the recorder has added that usage.
device.pushErrorScope('validation');
const closed = bufferOf(16, GPUBufferUsage.STORAGE);
submit((encoder) => encoder.copyBufferToBuffer(closed, 0, out, 0, 16));
console.log((await device.popErrorScope())?.message.split('\n')[0], closed.usage);
console.log(results.join(' '));
process.exit();

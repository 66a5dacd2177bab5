// Makes DISPATCHES dispatches, each in a submit of its own, that read a buffer of BYTES. It prints how long that took.
import { create, globals } from 'webgpu';

const [dispatches, bytes] = process.argv.slice(2).map(Number);
Object.assign(globalThis, globals, { dawn: create([]) });
const adapter = await globalThis.dawn.requestAdapter();
const device = await adapter.requestDevice({
  requiredLimits: { maxStorageBufferBindingSize: bytes, maxBufferSize: bytes },
});
const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

// Words that do not compress, as trained weights do not.
const words = new Uint32Array(bytes / 4);
for (let at = 0, state = 1; at < words.length; at++) {
  state ^= state << 13;
  state ^= state >>> 17;
  words[at] = state ^= state << 5;
}
const weights = device.createBuffer({ size: bytes, usage: STORAGE | COPY_DST });
const sums = device.createBuffer({ size: 256, usage: STORAGE | COPY_SRC });
const result = device.createBuffer({ size: 256, usage: MAP_READ | COPY_DST });
device.queue.writeBuffer(weights, 0, words);

const code = `
@group(0) @binding(0) var<storage> weights: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@compute @workgroup_size(64) fn add(@builtin(local_invocation_index) i: u32) { sums[i] += weights[i]; }`;
const pipeline = device.createComputePipeline({
  layout: 'auto',
  compute: { module: device.createShaderModule({ code }) },
});
const entries = [weights, sums].map((resource, binding) => ({ binding, resource }));
const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
await device.queue.onSubmittedWorkDone();

const started = performance.now();
for (let done = 1; done <= dispatches; done++) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, group);
  pass.dispatchWorkgroups(1);
  pass.end();
  if (done === dispatches) encoder.copyBufferToBuffer(sums, 0, result, 0, 256);
  device.queue.submit([encoder.finish()]);
}
await result.mapAsync(GPUMapMode.READ);
const isRight = new Uint32Array(result.getMappedRange())[63] === Math.imul(words[63], dispatches) >>> 0;
console.log(isRight ? `took ${performance.now() - started} ms` : 'wrong');
process.exit();

// Two kernels have ranges of one buffer, with other types, and `overrun` writes out of bounds on two like lines.
// With `silent`, the program reads nothing back.
import { bufferOf, device, kernel, read, submit } from './kit.mjs';

const arena = bufferOf(512);
const bound = (label, type, body, offset) =>
  kernel(label, [`var<storage, read_write> ${label}s: ${type}`], body)([{ buffer: arena, offset, size: 64 }]);
submit(
  bound('count', 'array<u32>', 'counts[i] = 5u;', 0),
  bound('point', 'array<vec3f>', 'points[i] = vec3f(1, 2, 3);', 256),
  kernel(
    'overrun',
    ['var<storage, read_write> out: array<u32>'],
    '\nif i == 3u { out[i + 1u] = 0u; }\nif i == 3u { out[i + 2u] = 0u; }\n',
  )([bufferOf(16)]),
);
await (process.argv.includes('silent') ? device.queue.onSubmittedWorkDone() : read(arena));

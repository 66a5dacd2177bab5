// A dispatch in a worker thread and one here, and then the ending that the argument names.
import { once } from 'node:events';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';

const ending = process.argv[2];
if (isMainThread && ending === 'threads') await once(new Worker(new URL(import.meta.url)), 'message');
const { countUp } = await import('./kit.mjs');
if (ending === 'idle') process.exit();
console.log(`counted ${await countUp(isMainThread ? 'main' : 'thread')}`);

if (!isMainThread) parentPort.postMessage('done');
else if (ending === 'forever') for (;;) await countUp('again');
else {
  const last = countUp('last');
  if (ending === 'crash') process.kill(process.pid, 'SIGKILL');
  if (ending === 'threads') await last;
  process.exit();
}
if (!isMainThread) setInterval(() => {}, 1000);

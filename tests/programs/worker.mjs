const connected = new Promise((resolve) => (self.onconnect = ({ ports }) => resolve(ports[0])));
const { countUp } = await import('./kit.mjs');
await countUp(self.name);
if (self.name === 'worker') {
  const inner = new Worker('worker.mjs', { type: 'module', name: 'nested-worker' });
  await new Promise((resolve) => (inner.onmessage = resolve));
}
(self.name === 'shared-worker' ? await connected : self).postMessage('done');

// Tests a kernel against a few lines of JavaScript. In a project that has Lanescope installed:
//   node --test histogram.test.mjs
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { check, run } from 'lanescope';

const file = new URL('histogram.wgsl', import.meta.url);
const bytes = Uint32Array.from({ length: 1000 }, (_, index) => (index * index) % 256);
const setup = {
  file,
  dispatch: Math.ceil(bytes.length / 64),
  buffers: { bytes: { input: bytes }, bins: { input: 'zeros' } },
};

test('counts as JavaScript does', async () => {
  const expected = new Uint32Array(16);
  for (const byte of bytes) expected[byte >> 4]++;

  const result = await run(setup);
  assert.deepEqual(result.buffers.bins, expected);
  assert.equal(result.verdict, 'pass', result.summary);
});

test('has no race at any subgroup size', async () => {
  const { findings } = await check(setup);
  assert.deepEqual(findings, []);
});

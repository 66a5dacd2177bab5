import { expect, test } from 'vitest';
import { cliWith } from '../support/cli';

test('a report opens on the line that stored the wrong value, and holds the log', async () => {
  const cli = cliWith({
    'k.wgsl': `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = 1;
  // @print 40 + i
  if i == 1 {
    out[i] = 3;
  }
}`,
    'k.lanescope.json':
      '{ "dispatch": 1, "expect": [{ "buffer": "out", "oracle": "values", "values": [1, 2] }] }',
  });
  expect((await cli.run('run', 'k.wgsl', '--report', 'r.html')).status).toBe(1);
  const report = cli.read('r.html').toString();
  expect(report).toContain('<li value="6" class="sought">');
  expect(report).toContain('40 + i = 41');
});

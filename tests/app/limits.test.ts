import { expect, test } from 'vitest';
import { cliWith } from '../support/cli';
import { range } from '../support/kernels';

const kernelWith = (body: string) => `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
${body}
}`;
const nested = (open: string, inner: string, close: string, depth: number) =>
  open.repeat(depth) + inner + close.repeat(depth);
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=300' };

test.each([
  ['parentheses', kernelWith(`out[i] = ${nested('(', 'i', ')', 100_000)};`), /k\.wgsl:3:\d+: .*nest/],
  ['blocks', kernelWith(nested('{', '', '}', 100_000)), /k\.wgsl:3:\d+: .*nest/],
  ['signs', kernelWith(`out[i] = ${'~'.repeat(100_000)}i;`), /nest|deep/],
  ['terms', kernelWith(`out[i] = i${' + i'.repeat(100_000)};`), /nest|deep/],
  ['else ifs', kernelWith(`if i == 0 {}${' else if i == 1 {}'.repeat(50_000)}`), /nest|deep/],
  ['bytes', `// ${'x'.repeat(5 * 2 ** 20)}`, /past the limit of 4 MiB/],
])('a source with too many %s gets a message, on either device', async (_, source, message) => {
  const cli = cliWith({ 'k.wgsl': source }, SMALL_HEAP);
  for (const on of ['gpu', 'reference']) {
    const { status, text } = await cli.run('run', 'k.wgsl', '--on', on);
    expect(text.slice(0, 2000)).toMatch(message);
    expect(text).not.toMatch(/\n\s+at |crashed|bug of its own/);
    expect(status).toBe(2);
  }
});

test('what real kernels reach is well within the limits', async () => {
  const body = `${nested('if i < 9 {', `out[i] = ${nested('(', 'i', ')', 20)}${' + i'.repeat(300)};`, '}', 30)}`;
  expect(
    await cliWith({
      'k.wgsl':
        kernelWith(body) + range(1000, (n) => `fn f${n}() -> vec2<u32> { return vec2(); }`).join('\n'),
    }).json('trace', 'k.wgsl', '--dispatch', '1'),
  ).toMatchObject({ status: 0, cutOff: false });
});

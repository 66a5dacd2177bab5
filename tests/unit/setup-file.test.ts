import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSetup } from '@core/kernel/setup-file';
import { ProblemError } from '@core/problem';
import { decodeText } from '@core/wgsl/source';

const CLEAN = '{\n  "dispatch": [4, 2],\n  "buffers": { "a": { "input": "iota" } }\n}\n';
const parse = (text: string) => parseSetup('k.json', decodeText('k.json', new TextEncoder().encode(text)));

test.each([
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['comments', `// A title\n${CLEAN.replace('],', '], /* why */')}`],
  ['trailing commas', CLEAN.replace('2]', '2,]').replace('} }', '}, },')],
  ['empty lines', CLEAN.replaceAll('\n', '\n\n')],
])('a setup with %s reads as a clean one', (_, text) => {
  expect(parse(text)).toEqual(JSON.parse(CLEAN));
});

test.each([
  ['{ "Dispatch": 1 }', /^k\.json:1:3: .*Did you mean "dispatch"/],
  ['{ "buffers": { "a": {\n"elemnts": 1 } } }', /^k\.json:2:1: .*Did you mean "elements"/],
  ['{ "repeat": 1, "repeat": 2 }', /^k\.json:1:16: "repeat" is given twice/],
  ['{ "dispatch": -1 }', /^k\.json:1:15: dispatch/],
  ['{ "expect": [{ "buffer": "a", "oracle": "scan" }] }', /Expected one of .*inclusive-scan/],
  [`{ "fill": ${'['.repeat(100_000)}`, /nest at most 64 deep/],
])('a faulty setup is refused with its place and cause (%#)', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test('any text gives a setup or a message', () => {
  const damaged = fc
    .tuple(fc.nat(CLEAN.length), fc.nat(5), fc.oneof(fc.string(), fc.json()))
    .map(([at, cut, put]) => CLEAN.slice(0, at) + put + CLEAN.slice(at + cut));
  fc.assert(
    fc.property(fc.oneof(damaged, fc.json()), (text) => {
      try {
        expect(parse(text)).toBeTypeOf('object');
      } catch (error) {
        expect(error).toBeInstanceOf(ProblemError);
      }
    }),
    { numRuns: 1000 },
  );
});

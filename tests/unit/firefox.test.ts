// The compile error is as Firefox 153 gave it.
import { expect, test } from 'vitest';
import { describeAdapter } from '@core/gpu/adapter';
import { messageText } from '@core/gpu/compiler-message';
import { requireFeatures } from '@core/gpu/support';
import { readPrograms } from '@core/backend/programs';
import { kernelOf } from '../support/kernels';

const RUNTIME = {
  runtime: 'Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0',
  flags: [],
};

function adapterWith(device: string, wgslLanguageFeatures = new Set(['pointer_composite_access'])) {
  const info = { vendor: '', architecture: '', device, description: '', isFallbackAdapter: true };
  return describeAdapter({ wgslLanguageFeatures }, { info, features: new Set(), limits: {} }, RUNTIME);
}

test('an adapter that gives no name is named by its browser', () => {
  for (const device of ['', '0', '49374'])
    expect(adapterWith(device).name).toBe('Unnamed adapter in Firefox');
});

test('the cause of a compile error is on its one line', () => {
  const message = `
Shader validation error: Entry point main at Compute is invalid
  ┌─ :6:12
  │
6 │   out[i] = f(1.5f);
  │            ^^^^^^^
  │            │ │
  │            │ naga::ir::Expression [3]
  │            invalid function call
  │
  = Call to [0] is invalid
  = Argument 0 value [3] doesn't match the type [0]

`;
  expect(messageText(message)).toBe(
    "Entry point main at Compute is invalid; invalid function call; Call to [0] is invalid; Argument 0 value [3] doesn't match the type [0]",
  );
  const fromDawn =
    "no matching overload for 'operator + (f32, u32)'\n\n1 candidate operator:\n  • 'operator + (T, T)'";
  expect(messageText(fromDawn)).toBe(fromDawn);
});

test('immediates are refused by name, unless the adapter has them', () => {
  const [program] = readPrograms(
    kernelOf('var<immediate> k: u32;\n@compute @workgroup_size(1) fn main() { _ = k; }'),
  ).values();
  expect(() => requireFeatures(adapterWith(''), program)).toThrow(
    /lacks immediate_address_space, which "var<immediate> k" needs/,
  );
  requireFeatures(adapterWith('', new Set(['immediate_address_space'])), program);
});

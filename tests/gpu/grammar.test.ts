// Whatever Dawn compiles, Lanescope reads, and takes to mean the same.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPrograms } from '@core/backend/programs';
import { isError } from '@core/problem';
import { sourceFile } from '@core/wgsl/source';
import { gpu, performed, run } from '../support/gpu';
import { kernelOf, valuesAfter, wordsAfter } from '../support/kernels';
import { constantModule, statementModule } from '../support/random/grammar';
import { runOnReference } from '../support/reference';

const runs = (usual: number) => ({ numRuns: Number(process.env.RANDOM_PROGRAMS ?? usual) });
const errorsIn = async (text: string) =>
  (await gpu.compiler.diagnose(sourceFile('a.wgsl', text))).filter(isError);
/** A condition sends the text through WESL's linker, which writes it out anew from its tree. */
const linked = (text: string) => `${text}\n@if(false) const unused = 0;`;

function programOf(text: string) {
  const [program] = readPrograms(kernelOf(text)).values();
  program.requireWhole();
  return program;
}

test('a constant has the value that Dawn gives it', () =>
  fc.assert(
    fc.asyncProperty(constantModule, async (text) => {
      fc.pre((await errorsIn(text)).length === 0);
      const program = programOf(text);
      const value = program.evaluate(program.globals('const').at(-1)!.init!);
      const asserted = `${text}\nconst_assert result == ${value};`;
      expect([
        ...(await errorsIn(asserted)),
        ...(await errorsIn(programOf(linked(asserted)).source.text)),
      ]).toEqual([]);
    }),
    runs(100),
  ));

test('statements do on the reference what they do on the adapter, linked or not', () =>
  fc.assert(
    fc.asyncProperty(statementModule, async (text) => {
      fc.pre((await errorsIn(text)).length === 0);
      const words = wordsAfter(await run(kernelOf(text, { fill: 'zeros' })));
      for (const source of [text, linked(text)])
        expect(wordsAfter(await runOnReference('', kernelOf(source, { fill: 'zeros' })))).toEqual(words);
    }),
    runs(20),
  ));

test.each([String, linked])(
  'buffer views run on the adapter, and the reference says that it cannot (%#)',
  async (as) => {
    const text = `const BYTES = 4 * 4;
    @group(0) @binding(0) var<storage> input: buffer;
    @group(0) @binding(1) var<storage, read_write> out: buffer<BYTES>;
    @compute @workgroup_size(1) fn main() {
      *bufferView<vec2u>(&out, 8) = vec2(bufferLength(&input), bufferView<array<u32>>(&input, 4)[1]);
    }`;
    const result = await performed(
      kernelOf(as(text), { buffers: { input: { input: [5, 6, 7] } }, fill: 'zeros' }),
    );
    expect(valuesAfter(result)).toEqual([0, 0, 12, 7]);
    expect(result.problems.map(({ message }) => message).join()).toContain(
      'The reference cannot run bufferView',
    );
  },
);

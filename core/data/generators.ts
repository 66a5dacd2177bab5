import { mersenne } from 'pure-rand/generator/mersenne';
import type { Layout } from '../wgsl/layout';
import type { Scalars } from './scalars';

/** Fills the scalars of one value of type `layout`, which start at number `first` of the buffer. */
export type Generator = (scalars: Scalars, first: number, layout: Layout) => void;

export const DEFAULT_SEED = 0xdeadbeef;

/** MT19937, so that other tools can make the same input. */
export function randomWords(seed: number): () => number {
  const twister = mersenne(seed);
  return () => twister.next() >>> 0;
}

export function constant(value: number): Generator {
  return (scalars, first, layout) => {
    for (let index = first; index < first + layout.scalars; index++) scalars.set(index, value);
  };
}

export const iota: Generator = (scalars, first, layout) => {
  for (let step = 0; step < layout.scalars; step++) scalars.set(first + step, step);
};

/** One word a scalar: an integer takes it modulo `bound`, and a float takes its top bits into [0, 1). */
export function random(seed: number, bound = 2 ** 32): Generator {
  return (scalars, first, layout) => {
    const nextWord = randomWords(seed);
    for (let index = first; index < first + layout.scalars; index++) {
      const [kind, word] = [scalars.kindAt(index), nextWord()];
      if (kind === 'f32') scalars.set(index, (word >>> 8) / 2 ** 24);
      else if (kind === 'f16') scalars.set(index, (word >>> 21) / 2 ** 11);
      else scalars.set(index, word % bound);
    }
  };
}

export const GENERATOR_NAMES = ['zeros', 'iota', 'random', 'random:SEED'];

/** The generator that `zeros`, `iota`, `random` or `random:SEED` names. */
export function namedGenerator(text: string): Generator | undefined {
  const name = text.trim().toLowerCase();
  if (name === 'zeros') return constant(0);
  if (name === 'iota') return iota;
  const match = /^random(?:\s*:\s*(\d+|0x[\da-f]+))?$/.exec(name);
  const seed = Number(match?.[1] ?? DEFAULT_SEED);
  return match && seed < 2 ** 32 ? random(seed) : undefined;
}

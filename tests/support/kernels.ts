import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readPrograms } from '@core/backend/programs';
import { Scalars, wordsOf } from '@core/data/scalars';
import type { Kernel } from '@core/kernel/kernel';
import { planKernel } from '@core/kernel/planner';
import type { Setup } from '@core/kernel/setup';
import type { CaseResult } from '@core/record/record';

/** The setup under which tests/kernels/semantics was recorded and tests/kernels/faults was labelled. */
export const RECORDED_SETUP: Setup = { dispatch: 4, elements: 1024, fill: 'zeros' };

export const fixturePath = (path: string) => fileURLToPath(new URL(`../kernels/${path}`, import.meta.url));
export const fixtureText = (path: string) => readFileSync(fixturePath(path), 'utf8');

export function kernelOf(source: string, setup: Setup = {}, file = 'kernel.wgsl'): Kernel {
  return { file, sources: { [file]: source }, setup, data: {} };
}

export const fixtureKernel = (path: string, setup: Setup = {}) =>
  kernelOf(fixtureText(path), setup, basename(path));

export const planOf = (kernel: Kernel) => planKernel(kernel, readPrograms(kernel));

/** The kernel with one piece of a source replaced. Fails if the piece is not there. */
export function edited(kernel: Kernel, from: string, to: string, file = kernel.file): Kernel {
  if (!kernel.sources[file].includes(from)) throw new Error(`${file} does not contain ${from}`);
  return { ...kernel, sources: { ...kernel.sources, [file]: kernel.sources[file].replace(from, to) } };
}

function bufferOf(result: CaseResult, name: string) {
  const buffer = result.output?.buffers.find((candidate) => candidate.name === name);
  if (!buffer) throw new Error(`The run has no ${name}: ${result.summary}`);
  return { layout: buffer.layout, bytes: buffer.after ?? buffer.before };
}

export const wordsAfter = (result: CaseResult, name = 'out') => [...wordsOf(bufferOf(result, name).bytes)];

export function valuesAfter(result: CaseResult, name = 'out') {
  const { layout, bytes } = bufferOf(result, name);
  const scalars = new Scalars(layout, bytes);
  return Array.from({ length: scalars.length }, (_, index) => scalars.get(index));
}

export const range = <Item>(length: number, itemAt: (index: number) => Item) =>
  Array.from({ length }, (_, index) => itemAt(index));

export const SEMANTICS_KERNELS = ['branches', 'integers', 'layout', 'loops', 'workgroup-scan'];

/** 1024 words were recorded of each, but that kernel's buffer holds only eight items of 112 bytes. */
const LAYOUT_WORDS = 224;

export function recordedWords(name: string, subgroupSize: number): number[] {
  const recorded = JSON.parse(fixtureText(`semantics/${name}.recorded.json`));
  const words = recorded.any ?? recorded[subgroupSize];
  return name === 'layout' ? words.slice(0, LAYOUT_WORDS) : words;
}

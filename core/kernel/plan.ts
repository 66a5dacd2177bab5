// A plan is a kernel with nothing left to decide. The GPU and the reference both run one.
import type { SetupPath } from '../problem';
import type { Bytes, Triple } from '../schema';
import type { ElementMapping } from '../trace/invocations';
import type { Layout } from '../wgsl/layout';
import type { OverrideValues, Program } from '../wgsl/program';
import type { BufferSpace, EntryPoint, Resource } from '../wgsl/reflect';

export interface Plan {
  buffers: PlannedBuffer[];
  passes: PlannedPass[];
  /** How many times the whole list of passes runs. */
  rounds: number;
}

export interface PlannedBuffer {
  name: string;
  /** That of the first variable bound to it, with the length of any runtime-sized array filled in. */
  layout: Layout;
  space: BufferSpace;
  writable: boolean;
  /** Where the first contents come from, in words: `zeros`, `random:7`, `{"count":1024}`. */
  input: string;
  /** Makes the first contents. Nothing is allocated until then, so that limits can be checked first. */
  makeContents(): Bytes;
  /** The last pass that can write it, or failing that, read it. `mapping` is to that pass's invocations. */
  pass: number;
  mapping: ElementMapping;
}

export interface Binding {
  resource: Resource;
  buffer: string;
}

export interface PlannedPass {
  label: string;
  file: string;
  /** With this pass's overrides in force. */
  program: Program;
  entry: EntryPoint;
  /** By name; only those that the setup gives. */
  overrides: OverrideValues;
  workgroupSize: Triple;
  dispatch: Triple;
  /** Where the setup gives the dispatch, if it does. */
  dispatchPath: SetupPath | undefined;
  repeat: number;
  /** Buffers that are set to zero before the pass, once for all its repeats. */
  clear?: string[];
  /** Done after `clear`. The two buffers have one size. */
  copy?: { from: string; to: string };
  /** The size that the pass was planned for, and has to run at. */
  subgroupSize?: number;
  /** One for each resource that the entry point uses. */
  bindings: Binding[];
}

import { LRUCache } from 'lru-cache';
import type { PlannedPass } from '../kernel/plan';
import { isError, messageOf, type Problem, ProblemError, refuse } from '../problem';
import { roundUp } from '../wgsl/layout';
import { repairFor } from '../wgsl/repairs';
import type { SourceText } from '../wgsl/source';
import type { AdapterInfo } from './adapter';
import { messageText } from './compiler-message';
import { bindingLayoutOf } from './textures';

export interface Pipeline {
  pipeline: GPUComputePipeline;
  groupLayouts: GPUBindGroupLayout[];
}

interface Module {
  module: GPUShaderModule;
  messages: Promise<GPUCompilationMessage[]>;
}

interface Slot {
  group: number;
  entry: Omit<GPUBindGroupLayoutEntry, 'visibility'>;
}

/** What the compiler needs of the `Gpu` that owns it. */
interface Owner {
  device: GPUDevice;
  adapter: AdapterInfo;
  wait<Result>(pending: Promise<Result>): Promise<Result>;
  checked<Result>(work: () => Result | Promise<Result>): Promise<Result>;
}

/** Compiles each text, and builds each pipeline, once. */
export class Compiler {
  private readonly modules = new LRUCache<string, Module>({ max: 64 });
  private readonly pipelines = new LRUCache<string, Promise<Pipeline>>({ max: 64 });

  constructor(private readonly gpu: Owner) {}

  /** The compiler's messages, placed in the user's files. */
  async diagnose(source: SourceText): Promise<Problem[]> {
    const messages = await this.moduleOf(source.text).messages;
    return messages.map(({ type, message, lineNum, offset, length }) => ({
      severity: type,
      kind: 'compiler',
      message: messageText(message),
      repair: repairFor(message)?.advice,
      place: lineNum === 0 ? undefined : source.locate(offset, length),
    }));
  }

  /** The pipeline of `pass` from `source`, its own or a rewrite that binds one more buffer in group 0. */
  async pipelineOf(pass: PlannedPass, source: SourceText, extraBinding?: number): Promise<Pipeline> {
    const slots = pass.bindings.flatMap((bound): Slot[] => {
      const { group, binding, space } = bound.resource;
      if (space === 'immediate') return [];
      return [{ group, entry: { binding, ...bindingLayoutOf(bound, this.gpu.adapter.features) } }];
    });
    if (extraBinding !== undefined)
      slots.push({ group: 0, entry: { binding: extraBinding, buffer: { type: 'storage' } } });
    const immediate = pass.bindings.find(({ resource }) => resource.space === 'immediate')?.resource.layout;
    const constants = Object.fromEntries(
      pass.entry.overrides.flatMap(({ name, key }) =>
        Object.hasOwn(pass.overrides, name) ? [[key, Number(pass.overrides[name])]] : [],
      ),
    );
    const stage = { entryPoint: pass.entry.name, constants };
    const key = JSON.stringify([stage, slots]) + source.text;
    const pipeline =
      this.pipelines.get(key) ?? this.build(source.text, stage, slots, roundUp(immediate?.size ?? 0, 4));
    this.pipelines.set(key, pipeline);
    // The pipeline is asked for before the messages are in, which saves a round trip. They explain a failure best.
    const [problems] = await Promise.all([this.diagnose(source), Promise.allSettled([pipeline])]);
    if (problems.some(isError)) throw new ProblemError(problems);
    return pipeline;
  }

  private moduleOf(code: string): Module {
    const module = this.modules.get(code) ?? this.compile(code);
    this.modules.set(code, module);
    return module;
  }

  private compile(code: string): Module {
    const { device } = this.gpu;
    // The scope keeps errors off the console; the messages say the same, with places.
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code });
    const compiled = this.gpu.wait(Promise.all([module.getCompilationInfo(), device.popErrorScope()]));
    return { module, messages: compiled.then(([{ messages }]) => [...messages]) };
  }

  private build(
    code: string,
    stage: Omit<GPUProgrammableStage, 'module'>,
    slots: Slot[],
    immediateSize: number,
  ): Promise<Pipeline> {
    const { device } = this.gpu;
    const { module } = this.moduleOf(code);
    const groups = Math.max(0, ...slots.map(({ group }) => group + 1));
    return this.gpu.checked(() => {
      const groupLayouts = Array.from({ length: groups }, (_, index) =>
        device.createBindGroupLayout({
          entries: slots
            .filter(({ group }) => group === index)
            .map(({ entry }) => ({ ...entry, visibility: GPUShaderStage.COMPUTE })),
        }),
      );
      const layout = device.createPipelineLayout({ bindGroupLayouts: groupLayouts, immediateSize });
      return device.createComputePipelineAsync({ layout, compute: { module, ...stage } }).then(
        (pipeline) => ({ pipeline, groupLayouts }),
        (error: unknown) => refuse(`The pipeline could not be created: ${messageOf(error).trim()}`),
      );
    });
  }
}

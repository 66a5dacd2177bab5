import { type Contents, contentsOf, fileNamedBy } from '../data/files';
import { isPngName } from '../data/formats/png';
import { generateMipmaps } from '../data/mipmaps';
import { Scalars } from '../data/scalars';
import { mainSeriesOf } from '../data/series';
import { quantize, texelLayoutOf, type Texture } from '../data/texture';
import type { Value } from '../data/values';
import { refuse, unlessRefused } from '../problem';
import type { Bytes, Triple } from '../schema';
import { globalSizeOf, mappingOver } from '../trace/invocations';
import { type Layout, runtimeArrayOf, scalarLayout, sequenceLayout, withLength } from '../wgsl/layout';
import type { Program } from '../wgsl/program';
import { reflect, type Resource } from '../wgsl/reflect';
import { type Usage, UsageSurvey } from '../wgsl/usage';
import { unknownName } from '../wording';
import { type DefaultContext, defaultInput, isOutputName, ZEROS } from './default-inputs';
import { type Fit, fitInputs } from './fit-inputs';
import { generatedOnce } from './generated';
import { reachingPastGuards } from './inclusive-guards';
import type { Kernel } from './kernel';
import { type DraftPass, draftPasses } from './passes';
import type { Plan, PlannedBuffer } from './plan';
import { requireValidCommands, requireWithinLimits } from './plan-checks';
import { fitsInputs } from './setup';
import {
  defaultLength,
  defaultMapping,
  dispatchOver,
  ignoresWorkgroupIds,
  type SizedUse,
  tellsWorkgroupsApart,
  type Workload,
  workloadOf,
} from './sizing';
import { canvasOf, planTextures, requireInRange } from './textures';

/** One pass's use of one buffer. */
interface Use extends Usage, SizedUse {
  buffer: string;
  pass: number;
  space: PlannedBuffer['space'];
}

/** The buffer of an indirect dispatch, where only the host fills it and so no shader declares it. */
const UNDECLARED_COUNTS: Omit<Use, 'buffer'> = {
  layout: sequenceLayout('array', 'array<u32, 3>', scalarLayout('u32'), 3),
  space: 'storage',
  pass: 0,
  reads: true,
  writable: false,
  step: undefined,
  length: undefined,
};

interface GivenInput {
  value: Value;
  contents: Contents;
}

/** `subgroupSize` is the size that it will run at, which the setup may tie an override to. */
export function planKernel(
  kernel: Kernel,
  programs: Map<string, Program>,
  subgroupSize: number | undefined = kernel.setup.subgroupSize,
): Plan {
  const drafts = draftPasses(kernel, programs, subgroupSize);
  const planner = new Planner(kernel, drafts);
  const plan = fitsInputs(kernel.setup) ? planner.fittedPlan() : planner.plan();
  requireWithinLimits(plan);
  requireValidCommands(plan);
  return stoppedAfter({ ...plan, rounds: plan.rounds * (kernel.setup.iterations ?? 1) }, kernel.setup);
}

function stoppedAfter(plan: Plan, { stopAfter, iterations, benchmark }: Kernel['setup']): Plan {
  if (stopAfter === undefined) return plan;
  const details = { setupPath: ['stopAfter'] };
  if (stopAfter > plan.passes.length)
    refuse(`There is no pass ${stopAfter}: the setup has ${plan.passes.length}.`, details);
  if (iterations !== undefined || benchmark)
    refuse('A benchmark or a run of iterations cannot stop after a pass.', details);
  if (plan.rounds > 1) return { ...plan, lastRoundPasses: stopAfter };
  const passes = plan.passes.slice(0, stopAfter);
  const buffers = plan.buffers.map((buffer) => {
    const user = passes.findLastIndex(({ bindings }) =>
      bindings.some((binding) => binding.buffer === buffer.name),
    );
    return buffer.pass < stopAfter ? buffer : { ...buffer, pass: Math.max(user, 0) };
  });
  return { ...plan, passes, buffers };
}

class Planner {
  private readonly inputs = new Map<string, GivenInput | undefined>();
  private readonly surveys: UsageSurvey[];
  private readonly textures: Map<string, Texture>;
  private readonly uses: Use[];
  private readonly arraysOfPass: Use[][];
  private readonly workloads: Workload[];
  private fit: Fit = { sizes: new Map(), unknowns: [] };
  private isFitting = false;

  constructor(
    private readonly kernel: Kernel,
    private readonly drafts: DraftPass[],
  ) {
    this.surveys = drafts.map(({ program, entry }) => new UsageSurvey(program, entry));
    this.textures = planTextures(kernel, drafts);
    const bound = drafts.map(({ bindings }, pass) =>
      bindings.flatMap(({ buffer, resource }) => this.useOf(buffer, resource, pass)),
    );
    this.arraysOfPass = bound.map((uses) => uses.filter(({ layout }) => runtimeArrayOf(layout)));
    this.workloads = bound.map((uses, pass) => this.workloadOver(uses, pass));
    this.uses = [...bound.flat(), ...this.unboundButNamed(new Set(bound.flat().map(({ buffer }) => buffer)))];
  }

  fittedPlan(): Plan {
    const unfitted = this.plan();
    if (this.kernel.setup.elements === undefined) this.shareLengths();
    const grids = this.drafts.map((_, pass) => this.gridOf(pass));
    this.isFitting = true;
    this.fit = unlessRefused(() => fitInputs(this.plan(), grids)) ?? this.fit;
    for (const [name, [width, height, depth]] of this.fit.sizes) {
      const texture = this.textures.get(name);
      if (texture) this.textures.set(name, { ...texture, size: [width, height, depth] });
    }
    this.drafts.forEach((draft, pass) => {
      if (!draft.dispatch && ignoresWorkgroupIds(draft)) this.workloads[pass].dispatch = [1, 1, 1];
    });
    const open = this.drafts.map(({ dispatch }) => dispatch === undefined);
    const fitted = reachingPastGuards(this.plan(), open);
    return choicesOf(fitted) === choicesOf(unfitted) ? fitted : { ...fitted, isFitted: true };
  }

  plan(): Plan {
    const names = [...new Set(this.uses.map(({ buffer }) => buffer))];
    return {
      buffers: names.map((name, index) => this.planBuffer(name, index + 1)),
      passes: this.drafts.map((draft, pass) => ({
        ...draft,
        dispatch: this.workloads[pass].dispatch,
        bindings: draft.bindings.map((binding) => ({
          ...binding,
          texture: this.textures.get(binding.buffer),
        })),
      })),
      rounds: this.kernel.setup.repeat ?? 1,
    };
  }

  private workloadOver(uses: Use[], pass: number): Workload {
    const draft = this.drafts[pass];
    const canvas = canvasOf(draft, this.textures);
    const dispatch = draft.dispatch ?? (canvas && dispatchOver(canvas.size, draft.workgroupSize));
    const workload = workloadOf(draft.workgroupSize, dispatch, uses, this.kernel.setup.elements);
    return draft.dispatch || tellsWorkgroupsApart(draft) ? workload : { ...workload, dispatch: [1, 1, 1] };
  }

  /** A pass that the setup gives no size takes one from the arrays that it shares with a pass that has one. */
  private shareLengths(): void {
    const lengths = new Map<string, number>();
    const isSized = (uses: Use[], pass: number): boolean =>
      this.drafts[pass].dispatch !== undefined || uses.some(({ length }) => length !== undefined);
    const settle = ({ buffer, pass, step }: Use): void =>
      void lengths.set(buffer, Math.max(lengths.get(buffer) ?? 0, defaultLength(this.workloads[pass], step)));

    this.arraysOfPass.filter(isSized).flat().forEach(settle);
    this.arraysOfPass.forEach((uses, pass) => {
      const shared = uses.map((use) => ({ ...use, length: lengths.get(use.buffer) }));
      if (isSized(uses, pass) || !isSized(shared, pass)) return;
      this.workloads[pass] = this.workloadOver(shared, pass);
      uses.forEach(settle);
    });
  }

  private useOf(buffer: string, resource: Resource, pass: number): Use[] {
    const { writable, handle } = resource;
    const texture = this.textures.get(buffer);
    const layout = texture ? texelLayoutOf(texture) : resource.layout;
    const space = texture ? ('texture' as const) : resource.space;
    if (!layout || space === 'handle') return [];
    if (texture && !handle)
      refuse(`${buffer} is a texture, and ${resource.name} takes a buffer.`, {
        setupPath: ['passes', pass, 'bindings'],
      });
    const { elements: stated, size, format, levels } = this.kernel.setup.buffers?.[buffer] ?? {};
    if (!texture && (size || format))
      refuse(`${buffer} is no texture, so "size" and "format" do not apply.`, {
        setupPath: ['buffers', buffer],
      });
    if (!texture && levels)
      refuse(`${buffer} is no texture, so it has no "levels".`, { setupPath: ['buffers', buffer, 'levels'] });
    if (stated !== undefined && !runtimeArrayOf(layout)) {
      refuse(`${buffer} is ${layout.name}, which has a fixed size, so "elements" does not apply.`, {
        setupPath: ['buffers', buffer, 'elements'],
      });
    }
    const length = stated ?? this.inputOf(buffer, layout)?.contents.length;
    const { reads, step } = this.surveys[pass].usageOf(resource);
    const isWriteOnly = handle?.kind === 'storage' && handle.access === 'write';
    return [{ reads: reads && !isWriteOnly, step, buffer, pass, layout, space, writable, length }];
  }

  /** A variable that no pass uses is no error. It gets a buffer only if the setup names it. */
  private unboundButNamed(bound: Set<string>): Use[] {
    const { buffers = {}, expect = [] } = this.kernel.setup;
    const declared = [...new Set(this.drafts.map(({ program }) => program))].flatMap(
      (program) => reflect(program).resources,
    );
    const counts = this.drafts.flatMap(({ indirect }) => indirect?.buffer ?? []);
    const known = [...new Set([...bound, ...declared.map(({ name }) => name), ...counts])];
    for (const name of Object.keys(buffers)) {
      if (!known.includes(name)) refuse(unknownName('buffer', name, known), { setupPath: ['buffers', name] });
    }
    return known
      .filter(
        (name) =>
          !bound.has(name) && (Object.hasOwn(buffers, name) || expect.some(({ buffer }) => buffer === name)),
      )
      .flatMap((name) => {
        const resource = declared.find((each) => each.name === name);
        return resource ? this.useOf(name, resource, 0) : { ...UNDECLARED_COUNTS, buffer: name };
      });
  }

  private inputOf(buffer: string, layout: Layout): GivenInput | undefined {
    if (!this.inputs.has(buffer)) {
      const { input: own, elements } = this.kernel.setup.buffers?.[buffer] ?? {};
      const destination = { texture: this.textures.get(buffer), isSized: elements !== undefined };
      const value = own ?? this.kernel.setup.fill;
      const source = {
        label: buffer,
        setupPath: own === undefined ? ['fill'] : ['buffers', buffer, 'input'],
      };
      const given =
        value === undefined
          ? undefined
          : { value, contents: contentsOf(value, layout, this.kernel.data, source, destination) };
      if (given?.contents.length === 0)
        refuse(`${buffer}: WebGPU cannot bind an empty array.`, { setupPath: source.setupPath });
      this.inputs.set(buffer, given);
    }
    return this.inputs.get(buffer);
  }

  private layoutOf(name: string): Layout {
    const uses = this.uses.filter(({ buffer }) => buffer === name);
    const [{ layout, length }] = uses;
    const wanted = uses.map(({ pass, step }) => defaultLength(this.workloads[pass], step));
    return withLength(layout, length ?? this.kernel.setup.elements ?? Math.max(...wanted));
  }

  private fittedLayoutOf(name: string): Layout {
    const length = this.fit.sizes.get(name)?.[0];
    return length === undefined ? this.layoutOf(name) : withLength(this.layoutOf(name), length);
  }

  private isSizeGuessed({ buffer, layout, length }: Use): boolean {
    const { buffers = {}, elements } = this.kernel.setup;
    if (!this.textures.has(buffer))
      return Boolean(runtimeArrayOf(layout)) && (length ?? elements) === undefined;
    // One texture's size or picture sets the size of the others.
    return [...this.textures.keys()].every(
      (name) => (buffers[name]?.size ?? this.inputs.get(name)) === undefined,
    );
  }

  private planBuffer(name: string, seed: number): PlannedBuffer {
    const uses = this.uses.filter(({ buffer }) => buffer === name);
    const [first] = uses;
    const last = uses.findLast(({ writable }) => writable) ?? uses[uses.length - 1];
    const texture = this.textures.get(name);
    const layout = texture ? texelLayoutOf(texture) : this.fittedLayoutOf(name);
    const isStated = this.kernel.setup.buffers?.[name]?.input !== undefined;

    const given = this.inputOf(name, first.layout);
    const isImage = isPngName(fileNamedBy(given?.value) ?? '');
    const isOutput = first.writable && (!first.reads || isOutputName(name));
    const fitted = this.fit.unknowns.filter(({ input }) => input.buffer.name === name);
    const fallback = isOutput ? ZEROS : defaultInput(name, layout, seed, this.contextOf(first.pass), fitted);
    const except = membersStatedBy(given);

    return {
      name,
      layout,
      space: first.space,
      texture,
      writable:
        last.writable ||
        this.drafts.some(({ clear = [], copy, swap = [] }) => [...clear, ...swap, copy?.to].includes(name)),
      input: given ? describeValue(given.value) : fallback.description,
      guessed: {
        size: this.isSizeGuessed(first),
        contents: except && { except, integerBound: fallback.integerBound },
      },
      inputNotes: given?.contents.notes,
      makeContents(): Bytes {
        // Nothing writes to first contents, and a model's weights are too large to copy for each dispatch.
        const own = texture ? undefined : given?.contents.bytes;
        if (own?.length === layout.size && own.byteOffset === 0 && own.length % 4 === 0) return own;
        const make = (): Bytes => {
          const scalars = Scalars.zeroed(layout);
          if (!given || given.contents.isPartial) fallback.writeTo(scalars);
          given?.contents.writeTo(scalars);
          if (texture && isStated) requireInRange(name, texture, scalars);
          if (texture && isImage) generateMipmaps(texture, scalars);
          if (texture) quantize(texture, scalars);
          return scalars.bytes;
        };
        return given && !texture ? generatedOnce(given.value, layout, make) : make();
      },
      pass: last.pass,
      mapping: mappingOver(
        texture?.size,
        this.kernel.setup.buffers?.[name]?.mapping ??
          (texture && { order: 'global', count: 1 }) ??
          defaultMapping(this.workloads[last.pass], last.step, mainSeriesOf(layout).count),
      ),
    };
  }

  /** The invocations along each axis that have work to do. */
  private gridOf(pass: number): Triple {
    const workload = this.workloads[pass];
    const [width, height, depth] = globalSizeOf(workload);
    const canvas = canvasOf(this.drafts[pass], this.textures);
    if (canvas) return canvas.size;
    if (width * height * depth <= workload.items) return [width, height, depth];
    return height * depth === 1 ? [workload.items, 1, 1] : shrunkTo(workload.items, depth > 1);
  }

  private contextOf(pass: number): DefaultContext {
    const workload = this.workloads[pass];
    const input = this.uses.find((use) => use.pass === pass && !use.writable && runtimeArrayOf(use.layout));
    const count = Math.max(input ? mainSeriesOf(this.layoutOf(input.buffer)).count : workload.items, 1);
    const [width, height, depth] = globalSizeOf(workload);
    let extent: Triple = [width, height, depth];
    const canvas = canvasOf(this.drafts[pass], this.textures);
    if (canvas) extent = canvas.size;
    else if (height * depth === 1) extent = [count, 1, 1];
    else if (width * height * depth > count) extent = shrunkTo(count, depth > 1);
    return { count, extent, bounds: this.surveys[pass].boundNames(), isFitted: this.isFitting };
  }
}

/** The members that an input states, if it leaves the others to their defaults. */
function membersStatedBy(given: GivenInput | undefined): string[] | undefined {
  if (!given) return [];
  const { value, contents } = given;
  const isStruct = contents.isPartial && typeof value === 'object' && !Array.isArray(value);
  return isStruct ? Object.keys(value).map((member) => member.toLowerCase()) : undefined;
}

/** Everything that fitting may change, in a form that can be compared. */
function choicesOf({ buffers, passes }: Plan): string {
  return JSON.stringify([
    buffers.map(({ input, layout }) => [input, layout.size]),
    passes.map(({ dispatch }) => dispatch),
  ]);
}

function shrunkTo(count: number, isCube: boolean): Triple {
  const side = Math.floor(isCube ? Math.cbrt(count) : Math.sqrt(count));
  return [side, side, isCube ? side : 1];
}

function describeValue(value: Value): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}

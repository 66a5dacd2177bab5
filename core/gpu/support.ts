// Whether an adapter can run a kernel, said in the kernel's own terms before WebGPU says it in its own.
import { describeTexture, extentsOf } from '../data/texture';
import type { Binding, Plan, PlannedPass } from '../kernel/plan';
import type { Setup } from '../kernel/setup';
import { refuse, unsupported } from '../problem';
import { volume } from '../schema';
import { type Handle, textureHandleOf } from '../wgsl/handles';
import type { Program } from '../wgsl/program';
import { enabledExtensionsOf, workgroupBytesOf } from '../wgsl/reflect';
import { nameNodeOf } from '../wgsl/syntax';
import { formatBytes, formatCount } from '../wording';
import { type AdapterInfo, VULKAN_MEMORY_MODEL_TOGGLE } from './adapter';
import { requireSubgroupSize } from './subgroup-size';
import { featureNeededBy } from './textures';

const EXTENSION_FEATURES = new Map([
  ['f16', 'shader-f16'],
  ['subgroups', 'subgroups'],
  ['subgroup_size_control', 'subgroup-size-control'],
]);

export function requireFeatures({ features }: AdapterInfo, program: Program): void {
  for (const extension of enabledExtensionsOf(program)) {
    const feature = EXTENSION_FEATURES.get(extension.name);
    if (feature && !features.includes(feature)) {
      unsupported(
        `This adapter lacks the feature ${feature}, which "enable ${extension.name}" needs.`,
        program.placeOf(extension),
      );
    }
  }
}

export function requireMemoryModel({ flags }: AdapterInfo, { vulkanMemoryModel }: Setup): void {
  const isOff = flags.some(
    (flag) => flag.includes('disable-dawn-features') && flag.includes(VULKAN_MEMORY_MODEL_TOGGLE),
  );
  if (vulkanMemoryModel === false && !isOff)
    unsupported(
      `This needs Dawn's toggle ${VULKAN_MEMORY_MODEL_TOGGLE} off, which the command line can do and a browser cannot.`,
    );
}

/** What the kernel's code needs is a skip; what the setup asks for is the user's to change, and an error. */
export function requireLimits(adapter: AdapterInfo, plan: Plan): void {
  const { limits } = adapter;
  const past = (name: string): string =>
    `past this adapter's limit of ${formatCount(limits[name])} (${name})`;

  for (const pass of plan.passes) {
    const place = pass.program.placeOf(pass.entry.declaration.name);
    for (const [name, needed, what] of needsOf(pass)) {
      if (needed > limits[name])
        unsupported(`${pass.entry.name} needs ${formatCount(needed)} ${what}, ${past(name)}.`, place);
    }
    requireSubgroupSize(adapter, pass);
    pass.dispatch.forEach((workgroups, axis) => {
      if (workgroups <= limits.maxComputeWorkgroupsPerDimension) return;
      const asked = `A dispatch of ${formatCount(workgroups)} workgroups along ${'xyz'[axis]}`;
      refuse(`${asked} is ${past('maxComputeWorkgroupsPerDimension')}.`, {
        setupPath: pass.dispatchPath,
        place,
      });
    });
    for (const binding of pass.bindings) {
      const { resource, buffer } = binding;
      if (resource.handle) {
        requireTexture(adapter, pass, binding);
        continue;
      }
      const size = plan.buffers.find(({ name }) => name === buffer)?.layout.size ?? 0;
      const bindingLimit =
        resource.space === 'uniform' ? 'maxUniformBufferBindingSize' : 'maxStorageBufferBindingSize';
      const exceeded = [bindingLimit, 'maxBufferSize'].find((name) => size > limits[name]);
      if (!exceeded) continue;
      refuse(`${buffer} would take ${formatCount(size)} bytes (${formatBytes(size)}), ${past(exceeded)}.`, {
        setupPath: ['buffers', buffer, 'elements'],
        place: pass.program.placeOf(nameNodeOf(resource.declaration)),
      });
    }
  }
}

function requireTexture(
  { features, limits }: AdapterInfo,
  { program }: PlannedPass,
  { resource, buffer, texture }: Binding,
): void {
  const handle = textureHandleOf(resource);
  if (!handle || !texture) return;
  const place = program.placeOf(nameNodeOf(resource.declaration));
  if (texture.format === 'depth32float')
    unsupported(`WebGPU cannot copy data into ${resource.name}, a depth32float texture.`, place);
  const feature = featureNeededBy(handle, texture.format);
  if (feature && !features.includes(feature))
    unsupported(
      `This adapter lacks the feature ${feature}, which ${resource.name} needs for ${texture.format}.`,
      place,
    );
  extentsOf(texture).forEach((extent, axis) => {
    const isLayers = texture.dimension === '2d-array' && axis === 2;
    const limit = isLayers ? 'maxTextureArrayLayers' : `maxTextureDimension${texture.dimension[0]}D`;
    if (extent > limits[limit])
      refuse(
        `${buffer} would be ${describeTexture(texture)}, past this adapter's limit of ${formatCount(limits[limit])} (${limit}).`,
        { setupPath: ['buffers', buffer, 'size'], place },
      );
  });
}

function needsOf({
  program,
  entry,
  workgroupSize,
}: PlannedPass): [limit: string, needed: number, what: string][] {
  const inSpace = (space: string): typeof entry.resources =>
    entry.resources.filter((resource) => resource.space === space);
  const handles = (kind: Handle['kind']): number =>
    entry.resources.filter(({ handle }) => handle?.kind === kind).length;
  return [
    ['maxSampledTexturesPerShaderStage', handles('sampled'), 'sampled textures'],
    ['maxStorageTexturesPerShaderStage', handles('storage'), 'storage textures'],
    ['maxSamplersPerShaderStage', handles('sampler'), 'samplers'],
    ['maxComputeInvocationsPerWorkgroup', volume(workgroupSize), 'invocations a workgroup'],
    ['maxComputeWorkgroupSizeX', workgroupSize[0], 'invocations along x'],
    ['maxComputeWorkgroupSizeY', workgroupSize[1], 'invocations along y'],
    ['maxComputeWorkgroupSizeZ', workgroupSize[2], 'invocations along z'],
    ['maxComputeWorkgroupStorageSize', workgroupBytesOf(program, entry), 'bytes of workgroup memory'],
    ['maxStorageBuffersPerShaderStage', inSpace('storage').length, 'storage buffers'],
    ['maxUniformBuffersPerShaderStage', inSpace('uniform').length, 'uniform buffers'],
    ['maxBindGroups', Math.max(0, ...entry.resources.map(({ group }) => group + 1)), 'bind groups'],
    ['maxImmediateSize', inSpace('immediate').at(0)?.layout?.size ?? 0, 'bytes of immediate data'],
  ];
}

import { z } from '../schema';

/** What a run records about the machine that it ran on. */
export const adapterInfoSchema = z.object({
  name: z.string(),
  vendor: z.string(),
  architecture: z.string(),
  device: z.string(),
  /** This often names the driver and its version. */
  description: z.string(),
  software: z.boolean(),
  /** An adapter without the `subgroups` feature has none. */
  subgroupSizes: z.object({ min: z.number(), max: z.number() }).optional(),
  features: z.array(z.string()),
  languageFeatures: z.array(z.string()),
  limits: z.record(z.string(), z.number()),
  /** The WebGPU implementation, and the switches that it was started with. */
  runtime: z.string(),
  flags: z.array(z.string()),
});
export type AdapterInfo = z.infer<typeof adapterInfoSchema>;

export type Runtime = Pick<AdapterInfo, 'runtime' | 'flags'>;

const SOFTWARE_NAMES = /swiftshader|llvmpipe|lavapipe|basic.render|\bwarp\b/i;

export function isSoftware(info: AdapterLike['info']): boolean {
  return (
    info.isFallbackAdapter || SOFTWARE_NAMES.test(`${info.architecture} ${info.device} ${info.description}`)
  );
}

export function limitsOf({ limits }: { limits: object }): Record<string, number> {
  const found: Record<string, number> = {};
  // The limits are accessors on the prototype, which only for-in lists.
  for (const name in limits) {
    const limit: unknown = limits[name as keyof object];
    if (typeof limit === 'number') found[name] = limit;
  }
  return found;
}

/** A `GPUAdapter`, or a captured program's record of its adapter. */
interface AdapterLike {
  info: Omit<GPUAdapterInfo, '__brand'>;
  features: GPUSupportedFeatures;
  limits: object;
}

export function describeAdapter(
  gpu: Pick<GPU, 'wgslLanguageFeatures'>,
  adapter: AdapterLike,
  runtime: Runtime,
): AdapterInfo {
  const { vendor, architecture, device, description, subgroupMinSize, subgroupMaxSize } = adapter.info;
  const hasSubgroups = adapter.features.has('subgroups') && subgroupMinSize && subgroupMaxSize;
  // Browsers give the device as a PCI number, if at all.
  const isNamed = !/^(0x.*|\d*)$/.test(device);
  const browser = /Firefox|Chrome|Safari/.exec(runtime.runtime)?.[0];
  return {
    name:
      (isNamed ? device.replace(/-+$/, '') : description) ||
      `${vendor} ${architecture}`.trim() ||
      `Unnamed adapter${browser ? ` in ${browser}` : ''}`,
    vendor,
    architecture,
    device,
    description,
    software: isSoftware(adapter.info),
    subgroupSizes: hasSubgroups ? { min: subgroupMinSize, max: subgroupMaxSize } : undefined,
    features: [...adapter.features].sort(),
    languageFeatures: [...gpu.wgslLanguageFeatures].sort(),
    limits: limitsOf(adapter),
    ...runtime,
  };
}

/** Gives one key for a card's names. Chromium's `NVIDIA H100 80GB` is `nvidia-h100-80gb` to Dawn in Node. */
export function deviceKeyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

export function describeSubgroupSizes({ subgroupSizes }: AdapterInfo): string {
  if (!subgroupSizes) return 'no subgroups';
  const { min, max } = subgroupSizes;
  return min === max ? `subgroup size ${min}` : `subgroup sizes ${min} to ${max}`;
}

/** Dawn's switch for the Vulkan memory model. It changes the generated SPIR-V, not what WGSL promises. */
export const VULKAN_MEMORY_MODEL_TOGGLE = 'use_vulkan_memory_model';

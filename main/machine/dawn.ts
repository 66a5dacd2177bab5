// WebGPU outside a browser: Dawn, through the npm package `webgpu`.
import { messageOf, refuse } from '@core/problem';
import { deviceKeyOf, Gpu } from '@core/surface/main';
import { withSwiftShader } from './swiftshader';
import { F16_TOGGLE } from './switches';

/** On other systems the package is built with D3D12 or Metal alone. */
export const DAWN_USES_VULKAN: boolean = process.platform === 'linux';

const NO_ADAPTER_ADVICE = DAWN_USES_VULKAN
  ? 'Install a Vulkan driver for your GPU, or for a software adapter, Chromium and the Vulkan loader (on Debian: apt install chromium libvulkan1). If VK_ICD_FILENAMES is set, check that it names a driver.'
  : 'Update your GPU driver.';

const SYSTEM_NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  linux: 'glibc 2.34 or later, on x64 or ARM64',
  darwin: 'macOS 26 or later',
  win32: "Microsoft's Visual C++ runtime",
};

const LONGEST_DEADLINE_SECONDS = 86_400;

export interface DawnOptions {
  /** This is part of an adapter's name. Without it, Dawn prefers a GPU to a software adapter. */
  adapter?: string;
  /** Dawn toggles to turn off. */
  disabledToggles?: string[];
}

// Dawn frees an instance that is collected, whatever its devices are doing.
const instances: GPU[] = [];

export async function openDawn({ adapter, disabledToggles = [] }: DawnOptions = {}): Promise<Gpu> {
  const toggles = ['timestamp_quantization', ...disabledToggles];
  const flags = [`disable-dawn-features=${toggles.join(',')}`];
  if (DAWN_USES_VULKAN) flags.push(`enable-dawn-features=${F16_TOGGLE}`);
  const choice = adapter === undefined ? [] : [`adapter=${await adapterNamed(adapter)}`];
  return Gpu.open(await createInstance([...flags, ...choice]), {
    runtime: { runtime: `Dawn in Node ${process.versions.node}`, flags },
    noAdapterAdvice: NO_ADAPTER_ADVICE,
    deadlineSeconds: statedDeadline(),
  });
}

function statedDeadline(): number | undefined {
  const stated = process.env.LANESCOPE_GPU_DEADLINE;
  if (!stated) return undefined;
  const seconds = Number(stated);
  return seconds > 0 && seconds <= LONGEST_DEADLINE_SECONDS
    ? seconds
    : refuse(
        `LANESCOPE_GPU_DEADLINE is "${stated}", and takes a number of seconds up to ${LONGEST_DEADLINE_SECONDS}.`,
      );
}

/** Dawn lists its adapters only in the error for a name that matches none. */
export async function adapterNames(): Promise<string[]> {
  const instance = await createInstance(['adapter=\u0001']);
  try {
    await instance.requestAdapter();
    return [];
  } catch (error) {
    return [...new Set(Array.from(messageOf(error).matchAll(/name: '(.*)'/g), ([, name]) => name))];
  }
}

async function adapterNamed(text: string): Promise<string> {
  const names = await adapterNames();
  return (
    names.find((name) => deviceKeyOf(name).includes(deviceKeyOf(text) || text)) ??
    refuse(`No adapter's name contains "${text}". This machine has: ${names.join(', ') || 'none'}.`)
  );
}

async function createInstance(flags: string[]): Promise<GPU> {
  if (DAWN_USES_VULKAN && instances.length === 0) Object.assign(process.env, withSwiftShader(process.env));
  const { create, globals } = await import('webgpu').catch(explainLoading);
  Object.assign(globalThis, globals);
  const instance = create(flags);
  instances.push(instance);
  return instance;
}

function explainLoading(error: unknown): never {
  const needs = SYSTEM_NEEDS[process.platform] ?? 'Linux, macOS or Windows';
  return refuse(
    `Dawn, which gives Node its WebGPU, does not load here. It needs ${needs}. The window does not use it.\n  ${messageOf(error).split('\n')[0]}`,
    { kind: 'no-adapter' },
  );
}

// The Chromium switches that give WebGPU an adapter, for Electron and for a browser's app window alike.
import { existsSync } from 'node:fs';

export type Switches = Record<string, string>;

export interface Machine {
  platform: NodeJS.Platform;
  hasGpuDevice: boolean;
  /** Whether the window will be an X11 one. Forcing Vulkan on native Wayland shows no window. */
  usesX11: boolean;
  /** Whether the browser will have no window at all. */
  isHeadless?: boolean;
}

/** Without this toggle, Dawn hides `shader-f16` on NVIDIA's Vulkan driver. */
export const F16_TOGGLE = 'vulkan_enable_f16_on_nvidia';

const VULKAN: Switches = {
  'use-angle': 'vulkan',
  'enable-features': 'Vulkan,VulkanFromANGLE',
  // A card cannot present to Xvfb, VNC or a forwarded display, and the attempt crashes the GPU process.
  'disable-vulkan-surface': '',
};

/** Left to itself, a headless browser gives up compositing on the card just as a page first asks for an adapter, which gets none. */
const HEADLESS_VULKAN: Switches = { ...VULKAN, 'disable-gpu-compositing': '' };

export function hasGpuDevice(): boolean {
  return ['/dev/dri/renderD128', '/dev/nvidia0'].some((device) => existsSync(device));
}

export function webGpuSwitches({ platform, hasGpuDevice, usesX11, isHeadless }: Machine): Switches {
  const forCard = isHeadless ? HEADLESS_VULKAN : usesX11 ? VULKAN : {};
  return {
    // It lifts the blocklist, leaves timestamps unrounded, and falls back to SwiftShader.
    'enable-unsafe-webgpu': '',
    // These give the adapter's real name and limits.
    'enable-webgpu-developer-features': '',
    'disable-dawn-features': 'tiered_adapter_limits',
    // Broken kernels are a debugger's normal load.
    'disable-gpu-process-crash-limit': '',
    ...(platform === 'linux' ? { 'enable-dawn-features': F16_TOGGLE } : { force_high_performance_gpu: '' }),
    ...(platform === 'linux' && hasGpuDevice ? forCard : {}),
  };
}

export function asArguments(switches: Switches): string[] {
  return Object.entries(switches).map(([name, value]) => `--${name}${value && `=${value}`}`);
}

/** The window system is chosen before any script runs, so a launcher must pass this as a real argument. */
export function x11Arguments(): string[] {
  return process.platform === 'linux' && process.env.DISPLAY ? ['--ozone-platform=x11'] : [];
}

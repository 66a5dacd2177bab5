import { expect, test } from 'vitest';
import { webGpuSwitches } from '@main/machine/switches';

test.each([
  ['linux', true, true, true],
  ['linux', true, false, false],
  ['linux', false, true, false],
  ['darwin', true, true, false],
] as const)(
  'Vulkan is forced only without its surface: %s, card %s, X11 %s',
  (platform, hasGpuDevice, usesX11, isForced) => {
    const switches = webGpuSwitches({ platform, hasGpuDevice, usesX11 });
    expect([switches['use-angle'] === 'vulkan', 'disable-vulkan-surface' in switches]).toEqual([
      isForced,
      isForced,
    ]);
  },
);

test.each([
  [true, true, true],
  [true, false, false],
  [false, true, false],
])(
  'only a headless browser composites off its card: card %s, headless %s',
  (hasGpuDevice, isHeadless, isOff) => {
    const switches = webGpuSwitches({ platform: 'linux', hasGpuDevice, usesX11: !isHeadless, isHeadless });
    expect(['disable-gpu-compositing' in switches, 'use-angle' in switches]).toEqual([isOff, hasGpuDevice]);
  },
);

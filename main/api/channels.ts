/** Electron's IPC channels. */
export const CHANNELS = {
  call: 'lanescope:call',
  event: 'lanescope:event',
  dropped: 'lanescope:dropped',
} as const;

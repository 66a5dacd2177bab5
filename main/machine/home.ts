import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where runs, unsaved text and the window's state are kept. */
export function dataFolder(): string {
  return resolve(process.env.LANESCOPE_HOME || envPaths('lanescope', { suffix: '' }).data);
}

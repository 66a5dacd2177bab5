// The window's state without a page: the real Node side and store, and the engine on the reference in this thread.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPinia, disposePinia, setActivePinia } from 'pinia';
import { expect, onTestFinished, vi } from 'vitest';
import { effectScope } from 'vue';
import { Backend } from '@main/api/backend';
import { folderWith } from './folder';

const RUNTIME = { runtime: 'test', flags: [] };

const host = { backend: undefined as Backend | undefined, stored: {} as Record<string, string> };

vi.mock('@renderer/styles/theme', () => ({ setTheme() {} }));
vi.mock('@renderer/editor/edit-focused', () => ({}));
vi.mock('@renderer/engine/engine.worker?worker', () => ({ default: class {} }));
vi.mock('@renderer/engine/engine-host', async (original) => {
  const { Cancelled } = await original();
  const { Engine } = await import('@renderer/engine/engine');
  class EngineHost {
    engine = new Engine(RUNTIME);
    pending = new Set<(reason: Error) => void>();
    use(work) {
      let isStopped = false;
      // A worker that has been ended makes no more calls.
      const silenced = (value) =>
        typeof value === 'function' ? (...given) => (isStopped ? new Promise(() => {}) : value(...given)) : value;
      const engine = new Proxy(this.engine, {
        get: (target, name) => (...given) => target[name](...given.map(silenced)),
      });
      return new Promise((resolve, reject) => {
        this.pending.add((reason) => ((isStopped = true), reject(reason)));
        work(engine).then(resolve, reject);
      });
    }
    stop() {
      for (const reject of this.pending) reject(new Cancelled());
    }
  }
  return { Cancelled, EngineHost };
});

vi.stubGlobal('navigator', { userAgent: 'test' });
vi.stubGlobal('requestAnimationFrame', setTimeout);
vi.stubGlobal(
  'localStorage',
  Object.setPrototypeOf(host.stored, {
    getItem: (key) => host.stored[key],
    setItem: (key, value) => (host.stored[key] = value),
    removeItem: (key) => delete host.stored[key],
  }),
);
vi.mock('@renderer/host/http-bridge', () => ({
  HOST_IS_GONE: 'Lanescope has stopped.',
  httpBridge: {
    async call(name, argument) {
      if (name === 'start' && !host.backend) return { result: {} };
      if (!host.backend) throw new Error('Lanescope has stopped.');
      return structuredClone(await host.backend.call(name, structuredClone(argument)));
    },
    listen: (listener) => host.backend?.on('event', listener),
  },
}));
vi.mock('@renderer/host/api', async (original) => {
  vi.stubGlobal('window', {});
  const api = await original();
  vi.stubGlobal('window', undefined);
  return api;
});

const { launch } = await import('@renderer/state/session');
const { start } = await import('@renderer/state/start');
const { openPath } = await import('@renderer/state/open-files');
const { usePrompts } = await import('@renderer/state/prompts');
const { useTabs } = await import('@renderer/state/tabs');
const { call } = await import('@renderer/host/api');

/** A host on a fresh store, with a folder of these files and one window open. */
export async function windowWith(files: Record<string, string | Uint8Array> = {}) {
  const [folder, home] = [folderWith(files), folderWith()];
  const closers: (() => void)[] = [];
  const stopHost = () => {
    host.backend?.close();
    host.backend = undefined;
  };
  const closeWindows = () => {
    for (const close of closers.splice(0)) close();
    host.backend?.removeAllListeners();
  };
  onTestFinished(async () => {
    await settled();
    closeWindows();
    await settled();
    stopHost();
  });

  /** The stores are the new window's from then on. Gives a way to turn to it again. */
  async function openWindow() {
    host.backend ??= new Backend(home, RUNTIME);
    Object.assign(launch, await call('start'));
    // A first launch would run a case of the catalog.
    launch.preferences ??= (await import('@main/api/workspace-state')).preferencesSchema.parse({});
    const [pinia, scope] = [createPinia(), effectScope(true)];
    setActivePinia(pinia);
    await start();
    closers.push(() => (scope.stop(), disposePinia(pinia)));
    await settled();
    return () => setActivePinia(pinia);
  }

  const turnToFirst = await openWindow();
  const pathOf = (name: string) => join(folder, name);
  return {
    pathOf,
    openWindow,
    turnToFirst,
    stopHost,
    read: (name: string) => readFileSync(pathOf(name), 'utf8'),
    async reload() {
      await settled();
      closeWindows();
      await openWindow();
    },
    async open(name: string) {
      await openPath(pathOf(name));
      return useTabs().active!;
    },
  };
}

/** Gives what the window does by itself the time to reach the store. */
export function settled() {
  return new Promise((resolve) => setTimeout(resolve, 15));
}

export function eventually(value: () => unknown) {
  return expect.poll(value, { interval: 20, timeout: 20_000 });
}

/** Answers the questions that `work` asks, in their order. Gives its result. */
export async function answering<Result>(work: Promise<Result>, ...answers: (string | undefined)[]) {
  const outcome = work.then((result) => () => result, (error) => () => { throw error; });
  for (const answer of answers) {
    await eventually(() => usePrompts().prompt).toBeDefined();
    usePrompts().prompt!.answer(answer);
  }
  return (await outcome)();
}

export const notices = () => usePrompts().notices.map(({ text }) => text);

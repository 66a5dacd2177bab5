import type { RunStore } from '../store/run-store';

export function renderReport(store: RunStore, ids: string[]): Promise<string> {
  return Promise.resolve(JSON.stringify(ids.map((id) => store.read(id))));
}

import { type Remote, wrap } from 'comlink';
import { ProblemError } from '@core/problem';
import type { Runtime } from '@core/surface/worker';
import type { Engine } from './engine';
import EngineWorker from './engine.worker?worker';
import './transfer-handlers';

export class Cancelled extends Error {}

/** Runs an engine in a worker of its own, which starts on first use. */
export class EngineHost {
  private started: { worker: Worker; engine: Promise<Remote<Engine>> } | undefined;
  private readonly pending = new Set<(reason: Error) => void>();

  constructor(private readonly runtime: Runtime) {}

  use<Result>(work: (engine: Remote<Engine>) => Promise<Result>): Promise<Result> {
    const { engine } = (this.started ??= this.start());
    return new Promise((resolve, reject) => {
      this.pending.add(reject);
      void engine
        .then(work)
        .then(resolve, reject)
        .finally(() => this.pending.delete(reject));
    });
  }

  /** Ends the worker, which is the one way to stop it whatever it is doing. */
  stop(reason: Error = new Cancelled()): void {
    this.started?.worker.terminate();
    this.started = undefined;
    for (const reject of this.pending) reject(reason);
    this.pending.clear();
  }

  private start(): NonNullable<EngineHost['started']> {
    const worker = new EngineWorker();
    worker.onerror = ({ message = 'it could not be loaded' }): void =>
      this.stop(new ProblemError([{ severity: 'error', message: `The engine stopped: ${message}.` }]));
    return { worker, engine: new (wrap<typeof Engine>(worker))(this.runtime) };
  }
}

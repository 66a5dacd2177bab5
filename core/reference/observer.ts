import type { Unit } from './ir';
import type { Listener, Workgroup } from './runtime/workgroup';

/** Watches a run of the reference, through hooks that it adds to each pass before that is compiled. */
export interface Observer {
  attach(unit: Unit, workgroup: Workgroup): Listener | void;
  onDispatchEnd?(pass: number): void;
  /** A buffer was cleared between passes, or was overwritten with `from`. */
  onOverwrite?(buffer: string, from?: string): void;
}

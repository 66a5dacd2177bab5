// The recorder. It runs inside the program, in each thread, frame and worker, before any of the program's own code.
import { Selection } from '../selection';
import { isDispatch, logCommands } from './command-log';
import { makeCopyable } from './copyable';
import { Ledger } from './ledger';
import type { Link } from './link';
import { type Classes, Objects } from './objects';
import { Outbox } from './outbox';
import { methodsOf, observe, replace } from './patch';
import { type Recorder, Submission } from './submission';
import { Writes } from './writes';

export function record(classes: Classes, link: Link): void {
  const objects = new Objects(classes, (hasAdapter) => outbox.send({ kind: 'asked', hasAdapter }));
  const [outbox, ledger] = [new Outbox(link, objects), new Ledger()];
  const writes = new Writes(classes, objects, ledger);
  const recorder: Recorder = {
    classes,
    objects,
    outbox,
    ledger,
    writes,
    selection: new Selection(),
    announced: 0,
  };
  makeCopyable(classes);
  const isDestroyed = holdUntilSent(classes, outbox);

  for (const name of methodsOf(classes.GPUQueue).filter((each) => /^(write|copy)/.test(each)))
    observe(classes.GPUQueue, name as 'writeBuffer', (_, args) => writes.note(name, args));

  const logs = logCommands(classes);
  /** So that submitting a command buffer again is the error that it would have been. */
  const twins = new WeakMap<GPUCommandBuffer, GPUCommandBuffer>();
  replace(classes.GPUQueue, 'submit', (_, args, proceed) => {
    if (!(Symbol.iterator in Object(args[0]))) return proceed(...args);
    const buffers = [...args[0]];
    const logged = buffers.flatMap((buffer) => logs.get(buffer) ?? []);
    const inPlaceOf = (): GPUCommandBuffer[] => buffers.map((buffer) => twins.get(buffer) ?? buffer);
    if (logged.length === 0 || logged.length < buffers.length) return proceed(inPlaceOf());
    const [{ device }] = logged;
    if (isDestroyed(device)) return undefined;

    const dispatches = logged.reduce((sum, { commands }) => sum + commands.filter(isDispatch).length, 0);
    const submission = new Submission(recorder, device, link.orders(), dispatches && link.count(dispatches));
    buffers.forEach((buffer, index) => {
      const twin = submission.add(logged[index]);
      if (twin) twins.set(buffer, twin);
      logs.delete(buffer);
    });
    submission.finish((own) => proceed([...inPlaceOf(), ...own]));
    return undefined;
  });
}

/**
 * A program may end as soon as it has its result, so it gets that only once the copies made before it have left.
 * Gives a test for the devices that the program has destroyed, which may outlive that for the same reason.
 */
function holdUntilSent(
  { GPUBuffer, GPUQueue, GPUDevice }: Classes,
  outbox: Outbox,
): (device: GPUDevice) => boolean {
  const held = (pending: Promise<undefined>): Promise<undefined> => {
    const { drained } = outbox;
    return drained ? pending.then(() => drained).then(() => undefined) : pending;
  };
  replace(GPUBuffer, 'mapAsync', (_, args, proceed) => held(proceed(...args)));
  replace(GPUQueue, 'onSubmittedWorkDone', (_, args, proceed) => held(proceed(...args)));

  const destroyed = new WeakSet<GPUDevice>();
  replace(GPUDevice, 'destroy', (device, _, proceed) => {
    destroyed.add(device);
    if (!outbox.drained) return proceed();
    void outbox.drained.then(() => proceed());
    return undefined;
  });
  return (device) => destroyed.has(device);
}

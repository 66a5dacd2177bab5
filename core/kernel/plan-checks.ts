import { LIMITS } from '../limits';
import { refuse, type SetupPath } from '../problem';
import { formatBytes, formatCount, unknownName } from '../wording';
import type { Plan } from './plan';

export function requireWithinLimits({ buffers, passes, rounds }: Plan): void {
  for (const { name, layout } of buffers) {
    if (layout.size <= LIMITS.bufferBytes) continue;
    refuse(
      `${name} would take ${formatBytes(layout.size)}, past the limit of ${formatBytes(LIMITS.bufferBytes)} for a buffer.`,
      {
        setupPath: ['buffers', name, 'elements'],
      },
    );
  }
  const bytes = buffers.reduce((total, { layout }) => total + layout.size, 0);
  if (bytes > LIMITS.planBytes) {
    refuse(
      `The buffers would take ${formatBytes(bytes)} in all, past the limit of ${formatBytes(LIMITS.planBytes)}.`,
    );
  }
  const dispatches = rounds * passes.reduce((total, { repeat }) => total + repeat, 0);
  if (dispatches > LIMITS.dispatches) {
    refuse(
      `That is ${formatCount(dispatches)} dispatches, past the limit of ${formatCount(LIMITS.dispatches)}.`,
      {
        setupPath: ['repeat'],
      },
    );
  }
}

/** Checks what passes clear and copy. */
export function requireValidCommands({ buffers, passes }: Plan): void {
  const bound = buffers.filter(({ space }) => space !== 'immediate');
  const names = bound.map(({ name }) => name);
  const sizeOf = (name: string, setupPath: SetupPath): number =>
    bound[names.indexOf(name)]?.layout.size ?? refuse(unknownName('buffer', name, names), { setupPath });

  passes.forEach(({ clear = [], copy }, pass) => {
    clear.forEach((name, index) => sizeOf(name, ['passes', pass, 'clear', index]));
    if (!copy) return;
    const setupPath = ['passes', pass, 'copy'];
    const [from, to] = [sizeOf(copy.from, [...setupPath, 'from']), sizeOf(copy.to, [...setupPath, 'to'])];
    if (copy.from === copy.to) refuse(`${copy.from} cannot be copied to itself.`, { setupPath });
    if (from === to) return;
    const sizes = `${copy.from} has ${formatCount(from)} bytes, and ${copy.to} has ${formatCount(to)}`;
    refuse(`A copy needs two buffers of one size: ${sizes}.`, { setupPath });
  });
}

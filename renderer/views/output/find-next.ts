import type { BufferReading, Search } from './buffer-reading';
import type { Selection } from './selection';

/** The search goes on through the other buffers, and wraps. It returns a message if it finds nothing. */
export function findNext(
  readings: BufferReading[],
  { buffer: shown, scalar: from }: Selection,
  search: Search,
  step: 1 | -1,
): Selection | string {
  const start = readings.findIndex(({ buffer }) => buffer.name === shown);
  const visited = readings.map(
    (_, taken) => readings[(start + step * taken + readings.length) % readings.length],
  );
  // Some element of nearly every buffer is unchanged.
  const searched = search === 'unchanged element' ? visited.slice(0, 1) : visited;
  for (const [taken, reading] of [...searched, visited[0]].entries()) {
    const scalar = reading.find(search, step, taken === 0 ? from : undefined);
    if (scalar !== undefined) return { buffer: reading.buffer.name, scalar };
  }
  const reshaped = search === 'change since last run' && visited.find(({ reshaping }) => reshaping);
  return (
    (reshaped && reshaped.reshaping) ||
    `No ${visited[0].labelOf(search)} in ${searched.length > 1 ? 'any buffer' : shown}.`
  );
}

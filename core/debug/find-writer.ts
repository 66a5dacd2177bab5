// A watchpoint: which invocations wrote a scalar of a buffer, and which of them left the value that it holds.
import type { Backend } from '../backend/backend';
import { partNamed } from '../data/paths';
import { sameBytes, scalarHolding, Scalars, slotAt } from '../data/scalars';
import { channelsOf } from '../data/texture';
import type { Memory } from '../gpu/session';
import { rewriteForWatch, type WatchTarget } from '../instrument/debug/watching';
import type { Kernel } from '../kernel/kernel';
import { type Plan, withDispatches } from '../kernel/plan';
import { dispatchesOf, flowsOf } from '../kernel/schedule';
import { refuse } from '../problem';
import type { BufferRecord, Output } from '../record/record';
import type { TraceRequest, Writers } from '../trace/format';
import { scalarOfWord } from '../trace/log-reader';
import { formatScalar } from '../trace/value-text';
import type { Layout } from '../wgsl/layout';
import { TEXEL_FORMATS } from '../wgsl/texel-formats';
import { unknownName } from '../wording';
import { lastWriteAmong, type Write as PassWrite } from './last-write';
import { fitOf, floatsLeaving } from './texel-stores';

const MOST_LISTED = 256;

type Write = PassWrite & { buffer: string; isEarly?: boolean };

/** `output` comes from the uninstrumented run, and holds the value whose writer is sought. */
export async function findWriters(
  backend: Backend,
  kernel: Kernel,
  output: Output,
  element: string,
): Promise<{ where: TraceRequest; writers: Writers }> {
  const { buffer, scalar, firstOf } = cellNamed(element, output);
  const { name, layout, texture, before, after = before } = buffer;
  const slot = slotAt(layout, scalar);
  const held = new Scalars(layout, after);
  const kind = slot.layout.scalar;
  const value = held.get(scalar);
  const sought = kind === 'f16' ? new Uint32Array(Float32Array.of(value).buffer)[0] : held.bitsAt(scalar);
  const channel = texture && TEXEL_FORMATS[texture.format].channels[scalar % channelsOf(texture)];
  const soughtFloats = channel && floatsLeaving(channel, value);
  // A trace gives every texel four channels. Passes may see one buffer as different types.
  const channels = texture && channelsOf(texture);
  const scalarIn = (seen: { layout: Layout }): number | undefined =>
    channels
      ? 4 * Math.floor(scalar / channels) + (scalar % channels)
      : scalarHolding(seen.layout, slot.offset);

  const plan = withDispatches(backend.plan(kernel), output.passes);
  const sources = sourcesOf(plan, name);
  const { logged, unlogged, memory } = await watch(backend, kernel, plan, sources, {
    scalarIn,
    sought,
    soughtFloats,
  });
  const left = new Scalars(layout, memory.get(name) ?? after);
  const otherValue =
    left.bitsAt(scalar) === held.bitsAt(scalar) ? undefined : formatScalar(left.get(scalar), kind);
  const { writes, wasCleared } = historyOf(plan, name, logged);
  const found = lastWriteAmong(writes, ({ word }) =>
    word === sought ? 'nearest' : channel && fitOf(channel, scalarOfWord(word, kind), value),
  );
  if (!found) {
    const cause = wasCleared
      ? ' after it was cleared'
      : writes.length > 0
        ? ', but for stores out of bounds that had no effect'
        : '';
    const run = otherValue
      ? ` That was in a run of the watchpoint's own, which left ${otherValue} there.`
      : '';
    const part = firstOf ? `, the first scalar of ${firstOf}` : '';
    refuse(`No statement wrote ${name}${slot.path}${part}${cause}.${run}`, { kind: 'no-writer' });
  }

  const { chosen, matches } = found;
  const all: PassWrite[] = writes.filter((write) => !write.isEarly);
  // When the log has dropped writes, swaps, copies and clears make it unknown which buffer those ended up in.
  const isCounted = unlogged === 0 || (sources.size === 1 && !wasCleared);
  const latest = all.slice(-MOST_LISTED);
  const listed = latest.includes(chosen) ? latest : [chosen, ...latest.slice(1)];
  const textOf = (word: number): string => formatScalar(scalarOfWord(word, kind), kind);
  const { pass, turn, workgroup, invocation, variable, place, visit } = chosen;
  return {
    where: { pass, turn, workgroup, writer: { variable, scalar: chosen.scalar, invocation, place, visit } },
    writers: {
      element: name + slot.path,
      value: formatScalar(value, kind),
      count: Math.max(all.length + (isCounted ? unlogged : 0), listed.length),
      isCounted,
      traced: listed.indexOf(chosen),
      isCertain: matches.size > 0,
      isAmbiguous: matches.size > 1 || undefined,
      otherValue,
      differsElsewhere: (otherValue === undefined && !sameBytes(left.bytes, after)) || undefined,
      firstOf,
      writes: listed.map((write) => {
        const { pass, turn, workgroup, invocation, place, visit, word, builtin, update, isStray } = write;
        return {
          ...{ pass, turn, workgroup, localIndex: invocation, place, visit, builtin, isStray },
          value: textOf(update?.operand ?? word),
          update: update && { from: textOf(update.old), to: textOf(word) },
          isMatch: matches.has(write),
          logged: {
            variable: write.variable,
            scalar: write.scalar,
            word: update?.operand ?? word,
            old: update?.old,
          },
        };
      }),
    },
  };
}

/** Resolves text such as `out[70].x` to a buffer and the index of a scalar in it, which is the first of a larger part. */
function cellNamed(
  text: string,
  { buffers }: Output,
): { buffer: BufferRecord; scalar: number; firstOf?: string } {
  const [, name, path] = /^\s*([^.[\s]*)(.*)$/s.exec(text) ?? [];
  const names = buffers.map((buffer) => buffer.name);
  const buffer = buffers[names.indexOf(name)] ?? refuse(unknownName('buffer', name, names));
  const { layout } = buffer;
  const part =
    partNamed(layout, path) ??
    refuse(`${name} is ${layout.name}, with ${layout.scalars} scalars, and has no ${path.trim()}.`);
  return { buffer, scalar: part.scalar, firstOf: part.layout.scalars > 1 ? text.trim() : undefined };
}

/** The buffer, and those whose contents may come to be in it by swaps and copies. */
function sourcesOf(plan: Plan, buffer: string): Set<string> {
  const sources = new Set([buffer]);
  const flows = flowsOf(plan);
  for (const source of sources) for (const { from, to } of flows) if (to === source) sources.add(from);
  return sources;
}

async function watch(
  backend: Backend,
  kernel: Kernel,
  plan: Plan,
  buffers: Set<string>,
  what: WatchTarget,
): Promise<{ logged: Write[]; unlogged: number; memory: Memory }> {
  const watches = plan.passes.flatMap(({ bindings }, pass) => {
    const watched = bindings.filter(({ buffer, resource }) => buffers.has(buffer) && resource.writable);
    const declarations = watched.map(({ resource }) => resource.declaration);
    return watched.length > 0
      ? { pass, watched, watch: rewriteForWatch(plan, pass, declarations, what) }
      : [];
  });
  const { memory } = await backend.runRewritten(
    kernel,
    watches.reduce((whole, each) => each.watch.within(whole), plan),
  );
  let unlogged = 0;
  const logged = watches.flatMap(({ pass, watched, watch }) => {
    const { count, latest, earlier } = watch.read(memory);
    unlogged += count - latest.length;
    return [...earlier.map((write) => ({ ...write, isEarly: true })), ...latest].map((write) => ({
      ...write,
      pass,
      buffer: watched.find(({ resource }) => resource.name === write.variable)?.buffer ?? '',
    }));
  });
  return { logged, unlogged, memory };
}

/** The writes behind a buffer's final contents, earliest first, followed through swaps and copies. */
function historyOf(plan: Plan, buffer: string, logged: Write[]): { writes: Write[]; wasCleared: boolean } {
  const byDispatch = new Map<string, Write[]>();
  for (const write of logged) {
    const key = `${write.pass} ${write.turn}`;
    if (!byDispatch.has(key)) byDispatch.set(key, []);
    byDispatch.get(key)?.push(write);
  }
  // Buffers share a history after a copy, so it is a linked list that only grows at its head.
  type History = { write?: Write; earlier?: History; wasCleared?: boolean } | undefined;
  const held = new Map<string, History>();
  for (const { pass, turn, before } of dispatchesOf(plan)) {
    for (const transfer of before) {
      if (transfer.op === 'clear') held.set(transfer.buffer, { wasCleared: true });
      if (transfer.op === 'copy') held.set(transfer.to, held.get(transfer.from));
      if (transfer.op !== 'swap') continue;
      const [one, other] = transfer.buffers.map((name) => held.get(name));
      held.set(transfer.buffers[0], other).set(transfer.buffers[1], one);
    }
    for (const write of byDispatch.get(`${pass} ${turn}`) ?? [])
      held.set(write.buffer, { write, earlier: held.get(write.buffer) });
  }
  const writes: Write[] = [];
  let link = held.get(buffer);
  for (; link?.write; link = link.earlier) writes.push(link.write);
  return { writes: writes.reverse(), wasCleared: Boolean(link?.wasCleared) };
}

// A pass rewritten to log every write to one scalar of some of its variables, over its whole dispatch.
import visitHelpers from '@shaders/instrument/visits.wgsl?raw';
import watchHelpers from '@shaders/instrument/watch.wgsl?raw';
import type { Plan } from '../../kernel/plan';
import type { Place } from '../../problem';
import type { Bytes } from '../../schema';
import { isCombining, STRAY, type Variable } from '../../trace/format';
import type { Layout } from '../../wgsl/layout';
import { calleeOf, type Declaration, descendants, type SyntaxNode } from '../../wgsl/syntax';
import type { Selection } from './expression-tracer';
import { LoggedPass } from './logged-pass';
import { describeVariable } from './recorder';
import { traceFunctions } from './tracing';
import { ValueFunctions, type WatchedPart, watchedWordOf } from './value-functions';

const RING_ROWS = 4096;
const ROW_WORDS = 10;
const HASH_PRIME = 16777619;
const UNWATCHED = 2 ** 31;
const GREATEST_F32 = (2 - 2 ** -23) * 2 ** 127;

export interface WatchedWrite {
  turn: number;
  workgroup: number;
  invocation: number;
  variable: string;
  scalar: number;
  place: Place | undefined;
  /** How often its invocation had run the statement before. */
  visit: number | undefined;
  /** The bits that were written. */
  word: number;
  builtin: string | undefined;
  /** For an atomic that combines: the bits of its operand, and those that it found. */
  update: { operand: number; old: number } | undefined;
  /** Whether its index was out of bounds, so that it came here only if the device clamps. */
  isStray: boolean;
}

export interface WatchTarget {
  /** Gives the watched scalar, by the layout through which this pass sees a buffer, if that has one there. */
  scalarIn: (variable: Variable) => number | undefined;
  /** The bits of the value whose writer is sought. */
  sought: number;
  /** The bounds of the floats that a texture may convert to that value. */
  soughtFloats?: [number, number];
}

export interface Watch {
  within(plan: Plan): Plan;
  /** Reads the last `RING_ROWS` writes in order, and up to as many earlier ones that may have left the sought value. */
  read(memory: Map<string, Bytes>): { count: number; latest: WatchedWrite[]; earlier: WatchedWrite[] };
}

function mayWrite(node: SyntaxNode): boolean {
  if (node.kind === 'call-expression') return /^(atomic|textureStore)/.test(calleeOf(node).originalName);
  return node.kind === 'assign' || node.kind === 'increment' || node.kind === 'decrement';
}

function isIntact(row: Uint32Array): boolean {
  return (
    row.subarray(0, -1).reduce((hash, word) => Math.imul(hash ^ word, HASH_PRIME), 0) >>> 0 === row.at(-1)
  );
}

const WRITES: Selection = {
  step: 'lanescope_visit',
  structure: 'lanescope_visit',
  wants: (_, ...parts) => parts.some((part) => part && descendants(part).some(mayWrite)),
  wantsWithin: () => false,
  watchesStorage: true,
};

/** The parts of a layout that hold a scalar, from the whole down to the scalar itself. */
function partsHolding(layout: Layout, nth: number | undefined): WatchedPart[] {
  if (nth === undefined) return [];
  const part = { scalars: layout.scalars, nth };
  if ('scalar' in layout) return [part];
  if (layout.kind !== 'struct') return [part, ...partsHolding(layout.element, nth % layout.element.scalars)];
  for (const member of layout.members) {
    if (nth < member.layout.scalars) return [part, ...partsHolding(member.layout, nth)];
    nth -= member.layout.scalars;
  }
  return [];
}

export function rewriteForWatch(
  plan: Plan,
  pass: number,
  watched: Declaration[],
  { scalarIn, sought, soughtFloats }: WatchTarget,
): Watch {
  const logged = new LoggedPass(plan, pass);
  const parts = watched
    .flatMap((declaration) => describeVariable(plan, logged.pass, declaration) ?? [])
    .flatMap((variable) => partsHolding(variable.layout, scalarIn(variable)));
  const { recorder, indices } = traceFunctions(
    plan,
    logged,
    WRITES,
    new ValueFunctions(watchedWordOf(parts)),
  );
  // WGSL has no constant for an infinity.
  const [least, most] = (soughtFloats ?? [0, 0]).map(
    (bound) => `f32(${Math.min(Math.max(bound, -GREATEST_F32), GREATEST_F32).toExponential()})`,
  );
  const ids = watched.map((declaration) => recorder.variableOf(declaration));
  const { variables, slots, sites } = recorder.tables;
  const scalars = variables.map(
    (variable, id) => (ids.includes(id) ? scalarIn(variable) : undefined) ?? UNWATCHED,
  );
  const listOf = (numbers: number[]): string => `array(${numbers.map((number) => `${number}u`).join(', ')})`;
  logged.finish(
    [visitHelpers, watchHelpers, ...recorder.functions.definitions],
    {
      WATCHED: listOf([...scalars, UNWATCHED]),
      UNWATCHED: `${UNWATCHED}u`,
      VARIABLES: `${scalars.length}u`,
      // The place after the last is never visited.
      SLOT_PLACES: listOf([...slots.map(({ site }) => site ?? sites.length), sites.length]),
      PLACES: `${sites.length + 1}u`,
      SOUGHT: `${sought}u`,
      IS_ROUNDED: `${soughtFloats !== undefined}`,
      LEAST: least,
      MOST: most,
      RING_ROWS: `${RING_ROWS}u`,
      ROW_WORDS: `${ROW_WORDS}u`,
      HASH_PRIME: `${HASH_PRIME}u`,
    },
    { indices, counters: 2 },
  );

  const writeOf = ([
    turn,
    workgroup,
    invocation,
    slot,
    address,
    visits,
    word,
    operand,
    old,
  ]: Uint32Array): WatchedWrite => {
    const { site, builtin } = slots[slot];
    const id = address % STRAY;
    return {
      ...{ turn, workgroup, invocation, builtin },
      variable: variables[id].name,
      scalar: scalars[id],
      place: site === undefined ? undefined : sites[site].place,
      visit: visits > 0 ? visits - 1 : undefined,
      word,
      update: isCombining({ builtin }) ? { operand, old } : undefined,
      isStray: address >= STRAY,
    };
  };
  return {
    within: (whole) => logged.within(whole, 2 * RING_ROWS * ROW_WORDS),
    read(memory) {
      const { counters, words } = logged.logIn(memory);
      const [latest, matching] = Array.from(counters, (count, ring) => {
        const length = Math.min(count, RING_ROWS);
        const rows = Array.from({ length }, (_, nth) => {
          const first = (ring * RING_ROWS + ((count - length + nth) % RING_ROWS)) * ROW_WORDS;
          return words.subarray(first, first + ROW_WORDS);
        });
        return rows.filter(isIntact);
      });
      const known = new Set(latest.map(String));
      const earlier = matching.filter((row) => !known.has(String(row)));
      return { count: counters[0], latest: latest.map(writeOf), earlier: earlier.map(writeOf) };
    },
  };
}

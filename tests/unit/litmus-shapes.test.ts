import { describe, expect, test } from 'vitest';
import { caseById } from '@core/catalog/catalog';
import { classOf } from '@core/oracles/litmus/judge';
import { type Shape, SHAPE_NAMES, SHAPES } from '@core/oracles/litmus/shapes';

interface Access {
  text: string;
  /** How many barriers come before it. */
  phase: number;
}

type State = Record<string, number>;

function perform({ text }: Access, state: State): State {
  const [, register, kind, place, value] = /^(?:(r\d)=)?([WRA])([xy])(\d?)$/.exec(text)!;
  const stored = { W: Number(value), R: state[place], A: state[place] + Number(value) }[kind]!;
  return { ...state, [place]: stored, ...(register && { [register]: state[place] }) };
}

/** The outcomes of every order in which `mayGo` lets the roles take turns. */
function outcomesOf(
  shape: Shape,
  roles: Access[][],
  mayGo: (role: number, left: Access[][]) => boolean,
): string[] {
  const explore = (left: Access[][], state: State): string[] => {
    if (left.flat().length === 0) return [shape.observed.map((name) => state[name]).join('')];
    return left.flatMap(([next], role) =>
      next && mayGo(role, left) ? explore(left.with(role, left[role].slice(1)), perform(next, state)) : [],
    );
  };
  return [...new Set(explore(roles, { x: 0, y: 0 }))].sort();
}

/** Reads the roles and the barriers from a kernel's own text. */
function rolesIn(source: string): Access[][] {
  const body = source.slice(source.indexOf('fn test')).split('if ORDERED')[0];
  const registers = new Map(
    Array.from(body.matchAll(/observe\(\w+, (\d), (\w+)/g), ([, nth, name]) => [name, `r${nth}=`]),
  );
  const roles = new Map(
    Array.from(body.matchAll(/let (\w+) = role/g), ([, name]): [string, Access[]] => [name, []]),
  );
  const calls =
    /barrier\(\)|(?:let (\w+) = )?(load|store|add|read_x|write_x)\((\w+)(?:\.([xy]))?(?:, (\d))?\)/g;
  let phase = 0;
  for (const [, result, call, role, place = 'x', value = ''] of body.matchAll(calls)) {
    const kind = { load: 'R', read_x: 'R', store: 'W', write_x: 'W', add: 'A' }[call];
    if (kind)
      roles.get(role)!.push({ text: `${registers.get(result ?? call) ?? ''}${kind}${place}${value}`, phase });
    else phase++;
  }
  return [...roles.values()];
}

describe.each(SHAPE_NAMES)('%s', (name) => {
  const shape: Shape = SHAPES[name];
  const roles = shape.program.split(' / ').map((role) => role.split(' ').map((text) => ({ text, phase: 0 })));
  const consistent = outcomesOf(shape, roles, () => true);

  test('lists as sequential just what whole roles in any order give', () => {
    const isUnderWay = (left: Access[], role: number) => left.length > 0 && left.length < roles[role].length;
    const oneAtATime = (role: number, left: Access[][]) => [-1, role].includes(left.findIndex(isUnderWay));
    expect(shape.sequential.toSorted()).toEqual(outcomesOf(shape, roles, oneAtATime));
  });

  test('lists as interleaved just what the other interleavings add', () => {
    expect([...shape.sequential, ...shape.interleaved].sort()).toEqual(consistent);
  });

  test('looks for an outcome that is weak only if no interleaving gives it, and two locations are in play', () => {
    const isAtomic = name !== 'adjacent';
    const unexplained = shape.program.includes('y') && isAtomic ? 'weak' : 'forbidden';
    expect(classOf(shape, shape.target)).toBe(consistent.includes(shape.target) ? 'sequential' : unexplained);
  });

  test.runIf(name !== 'adjacent')(
    'is what its kernel does, and its barriers leave just the fenced outcomes',
    () => {
      const { file, sources } = caseById(`litmus/${name}`).kernel();
      const written = rolesIn(sources[file]);
      expect(written.map((role) => role.map(({ text }) => text).join(' ')).join(' / ')).toBe(shape.program);
      const inPhase = (role: number, left: Access[][]) =>
        left.flat().every(({ phase }) => phase >= left[role][0].phase);
      expect(outcomesOf(shape, written, inPhase)).toEqual(shape.fenced ?? consistent);
      if (shape.fenced) expect(classOf(shape, shape.target, true)).toBe('forbidden');
    },
  );
});

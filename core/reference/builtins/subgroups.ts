// Every subgroup and quad builtin is a fold over the active lanes, or a move between lanes.
import { SOURCE_LANES, type SourceLane } from '../../trace/source-lanes';
import type { Collective, Fold, Operand, Operation } from '../ir';
import { scalarOf } from '../lower/arithmetic';
import type { Builder } from '../lower/builder';
import { constant, type Value, valueOf, vectorOf } from '../lower/terms';
import { type Builtin, builtin, type Meaning } from './builtin';
import { LANE_ID } from './inputs';
import { greatest, least } from './numeric';

const add = (a: number, b: number): number => a + b;
const multiply = (a: number, b: number): number => a * b;
const and = (a: number, b: number): number => a & b;
const or = (a: number, b: number): number => a | b;

function together(code: Builder, collective: Collective, e: Value, ...others: Operand[]): Value {
  const rest = others.map((operand) => code.inRegister(operand));
  const parts = e.parts.map((part) => {
    const source = code.inRegister(part);
    const target = code.register(source.kind);
    code.emit({ op: 'collective', target, collective, operands: [source, ...rest], site: code.site });
    return target;
  });
  return valueOf(e.type, parts);
}

function reduction(combine: Fold['combine']): Fold {
  return { form: 'reduce', combine, identity: 0 };
}

function reduce(combine: Fold['combine']): Meaning {
  return ({ code }, e) => together(code, reduction(combine), e);
}

function sum(form: Fold['form']): Meaning {
  return ({ code }, e) => together(code, { form, family: 'sum', combine: add, identity: 0 }, e);
}

function product(form: Fold['form']): Meaning {
  return ({ code, kind }, e) =>
    together(
      code,
      {
        form,
        family: 'product',
        combine: kind === 'i32' || kind === 'u32' ? Math.imul : multiply,
        identity: 1,
      },
      e,
    );
}

function move(sourceOf: SourceLane): Meaning {
  return ({ code }, e, argument = scalarOf('u32', 0)) =>
    together(code, { form: 'move', sourceOf }, e, ...argument.parts);
}

const BALLOT_BIT: Operation = {
  code: (vote, lane, word) => `${lane} >>> 5 === ${word} ? ${vote} << ${lane} : 0`,
};

export const SUBGROUP_BUILTINS: Builtin[] = [
  builtin('subgroupAdd(e: T) -> T', 'The sum over the active lanes.', sum('reduce')),
  builtin('subgroupMul(e: T) -> T', 'The product over the active lanes.', product('reduce')),
  builtin('subgroupMin(e: T) -> T', 'The least value among the active lanes.', reduce(least)),
  builtin('subgroupMax(e: T) -> T', 'The greatest value among the active lanes.', reduce(greatest)),
  builtin('subgroupAnd(e: T) -> T', 'The bits that every active lane has.', reduce(and)),
  builtin('subgroupOr(e: T) -> T', 'The bits that some active lane has.', reduce(or)),
  builtin(
    'subgroupXor(e: T) -> T',
    'The bits that an odd number of active lanes have.',
    reduce((a, b) => a ^ b),
  ),
  builtin(
    'subgroupInclusiveAdd(e: T) -> T',
    'The sum over the active lanes up to this one.',
    sum('inclusive'),
  ),
  builtin(
    'subgroupExclusiveAdd(e: T) -> T',
    'The sum over the active lanes below this one; 0 for the first.',
    sum('exclusive'),
  ),
  builtin(
    'subgroupInclusiveMul(e: T) -> T',
    'The product over the active lanes up to this one.',
    product('inclusive'),
  ),
  builtin(
    'subgroupExclusiveMul(e: T) -> T',
    'The product over the active lanes below this one; 1 for the first.',
    product('exclusive'),
  ),
  builtin('subgroupAll(e: bool) -> bool', 'Whether e holds in every active lane.', reduce(and)),
  builtin('subgroupAny(e: bool) -> bool', 'Whether e holds in some active lane.', reduce(or)),
  builtin('subgroupElect() -> bool', 'True in the lowest active lane only.', ({ code, math }) => {
    const lane = vectorOf(code.compute('u32', LANE_ID));
    return math.binary('==', lane, together(code, reduction(least), lane));
  }),
  builtin(
    'subgroupBallot(vote: bool) -> vec4<u32>',
    'A bit for each active lane that votes true: lane n is bit n % 32 of component n / 32.',
    ({ code, math }, vote = scalarOf('bool', 1)) => {
      const words = vectorOf(...[0, 1, 2, 3].map((word) => constant('u32', word)));
      const bits = math.map(BALLOT_BIT, [vote, vectorOf(code.compute('u32', LANE_ID)), words], 'u32');
      return together(code, reduction(or), bits);
    },
  ),
  builtin('subgroupBroadcastFirst(e: T) -> T', 'The value of the lowest active lane.', ({ code }, e) =>
    together(code, { ...reduction((first) => first), family: 'first' }, e),
  ),
  builtin(
    'subgroupBroadcast(e: T, lane: I) -> T',
    'The value of one lane, which is a constant and must be active.',
    move(SOURCE_LANES.subgroupBroadcast),
  ),
  builtin(
    'subgroupShuffle(e: T, lane: I) -> T',
    'The value of any lane. Indeterminate if that lane is not active.',
    move(SOURCE_LANES.subgroupShuffle),
  ),
  builtin(
    'subgroupShuffleUp(e: T, delta: u32) -> T',
    'The value of the lane delta below. Indeterminate if there is none.',
    move(SOURCE_LANES.subgroupShuffleUp),
  ),
  builtin(
    'subgroupShuffleDown(e: T, delta: u32) -> T',
    'The value of the lane delta above. Indeterminate if there is none.',
    move(SOURCE_LANES.subgroupShuffleDown),
  ),
  builtin(
    'subgroupShuffleXor(e: T, mask: u32) -> T',
    'The value of the lane whose id is this one xor mask.',
    move(SOURCE_LANES.subgroupShuffleXor),
  ),
  builtin(
    'quadBroadcast(e: T, member: I) -> T',
    'The value of one of the four lanes of this quad.',
    move(SOURCE_LANES.quadBroadcast),
  ),
  builtin(
    'quadSwapX(e: T) -> T',
    'The value of the lane beside this one in its quad.',
    move(SOURCE_LANES.quadSwapX),
  ),
  builtin(
    'quadSwapY(e: T) -> T',
    'The value of the lane above or below this one in its quad.',
    move(SOURCE_LANES.quadSwapY),
  ),
  builtin(
    'quadSwapDiagonal(e: T) -> T',
    'The value of the opposite lane of this quad.',
    move(SOURCE_LANES.quadSwapDiagonal),
  ),
];

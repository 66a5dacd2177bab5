// Random control flow, in which every invocation keeps a hash of the ballots that it took part in. Each workgroup
// numbers its lanes in another way, so one pipeline parts them in many.
import fc from 'fast-check';
import type { Kernel } from '@core/kernel/kernel';
import { kernelOf } from '../kernels';

interface Context {
  depth: number;
  /** The counters of the loops around it. */
  trips: string[];
  exits: string[];
  callees: string[];
}

function conditionIn({ trips }: Context): fc.Arbitrary<string> {
  const term = fc.constantFrom('lane', 'index', 'lane * 5', ...trips.map((trip) => `lane + ${trip}`));
  const plain = fc
    .tuple(term, fc.integer({ min: 2, max: 5 }), fc.constantFrom('==', '!=', '<='), fc.nat(1))
    .map(([value, modulus, is, rest]) => `(${value}) % ${modulus} ${is} ${rest}`);
  const noting = fc
    .tuple(plain, fc.constantFrom('&&', '||'), plain)
    .map(([a, symbol, b]) => `${a} ${symbol} noted(${b})`);
  return fc.oneof({ arbitrary: plain, weight: 3 }, { arbitrary: noting, weight: 1 });
}

function blockIn(context: Context): fc.Arbitrary<string> {
  return fc
    .array(statementIn(context), { minLength: 1, maxLength: 3 })
    .map((lines) => `{\n${lines.join('\n')}\nnote();\n}`);
}

function statementIn(context: Context): fc.Arbitrary<string> {
  const { depth, trips, exits, callees } = context;
  const condition = conditionIn(context);
  const simple = fc.oneof(
    fc.constantFrom(
      'note();',
      'mix_in(subgroupExclusiveAdd(index));',
      'mix_in(subgroupMin(hash));',
      'mix_in(u32(subgroupElect()));',
      ...callees,
    ),
    fc.tuple(condition, fc.constantFrom(...exits)).map(([test, exit]) => `if ${test} { ${exit}; }`),
  );
  if (depth === 0) return simple;

  const trip = `trip${depth}`;
  const inner = { ...context, depth: depth - 1 };
  const [block, clause] = [blockIn(inner), blockIn({ ...inner, exits: [...exits, 'break'] })];
  const body = blockIn({ ...inner, trips: [...trips, trip], exits: ['break', 'continue', 'return'] });
  return fc.oneof(
    simple,
    fc.tuple(condition, block).map(([test, then]) => `if ${test} ${then}`),
    fc
      .tuple(condition, block, block)
      .map(([test, then, otherwise]) => `if ${test} ${then} else ${otherwise}`),
    // One selector a clause, as even maximal reconvergence leaves the grouping of several open.
    fc
      .tuple(clause, clause, clause)
      .map(([a, b, c]) => `switch lane % 3 { case 0 ${a} default ${b} case 2 ${c} }`),
    body.map((text) => `for (var ${trip} = 0u; ${trip} <= lane % 3; ${trip}++) ${text}`),
    body.map(
      (text) =>
        `{ var ${trip} = 0u; loop { ${text} continuing { note(); ${trip}++; break if ${trip} > index % 3; } } }`,
    ),
  );
}

const WORKGROUPS = 16;
const OUTERMOST: Context = { depth: 2, trips: [], exits: ['return'], callees: [] };

export const controlFlowKernel: fc.Arbitrary<Kernel> = fc
  .tuple(blockIn({ ...OUTERMOST, depth: 1 }), blockIn({ ...OUTERMOST, callees: ['helper();'] }))
  .map(([helper, body]) =>
    kernelOf(
      `enable subgroups;
diagnostic(off, subgroup_uniformity);
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
var<private> lane: u32;
var<private> index: u32;
var<private> hash: u32;
fn mix_in(word: u32) { hash = hash * 31 + word; }
fn note() { mix_in(subgroupBallot(true).x); }
fn noted(value: bool) -> bool { note(); return value; }
fn helper() ${helper}
fn body() ${body}
@compute @workgroup_size(38)
fn main(
  @builtin(local_invocation_index) i: u32,
  @builtin(subgroup_invocation_id) id: u32,
  @builtin(workgroup_id) group: vec3u,
) {
  lane = select(id, ((id + 1) * 0x9e3779b1 * group.x) >> 24, group.x > 0);
  index = i + group.x;
  body();
  note();
  out[group.x * 38 + i] = hash;
}`,
      { dispatch: WORKGROUPS, elements: WORKGROUPS * 38, fill: 'zeros' },
    ),
  );

// Follows each value that was shuffled from a lane which took no part, to see whether anything uses it.
import { MISSING_LANE } from '../../trace/lane-map';
import { holderOf, influenceOf } from '../influence';
import type { Observer } from '../observer';
import {
  type Hook,
  type Instruction,
  type InstructionOf,
  isPerInvocation,
  type Move,
  type Register,
  type Site,
  type Variable,
} from '../ir';
import type { Workgroup } from '../runtime/workgroup';
import { instructionsOf } from '../walk';
import { type Finding, findingOf, type Findings, linkTo } from './findings';
import { LazyMap } from './lazy-map';
import { addShadows, inRegister, passMarkOn, shadowMemory, type Shadows } from './shadows';

/** A shuffle that came up empty. The shadow of its value is its place in a list, counted from 1. */
interface Miss {
  site: Site;
  localIndex: number;
  source: number;
}

/** No subgroup has a lane this far out, so farther ones need not be told apart. */
const FARTHEST_SOURCE = 256;

const EITHER = (a: number, b: number): number => a || b;

export function inactiveLaneCheck(findings: Findings): Observer {
  return {
    attach(unit, workgroup) {
      const shuffled = instructionsOf(unit).flatMap((it) =>
        it.op === 'collective' && it.collective.form === 'move' ? it.target : [],
      );
      if (shuffled.length === 0) return;
      const suspects = influenceOf(shuffled, [unit]);
      const misses: Miss[] = [];
      const memories = new LazyMap((variable: Variable) => shadowMemory(variable, workgroup.invocations));

      addShadows(unit, {
        tracks: (register) => suspects.has(register),
        memoryOf: (variable) =>
          isPerInvocation(variable) && suspects.has(holderOf(variable)) ? memories.get(variable) : undefined,
        compute: (it, shadow, shadows) => [passMarkOn(it, shadow, shadows)],
        collective: (it, shadow, shadows) => shadowCollective(it, shadow, shadows, misses),
        onEscape(use): Hook {
          const reporters = new LazyMap<Site, (mark: number) => void>(() =>
            findings.reporter((mark: number) => describe(misses[mark - 1], use, workgroup)),
          );
          return (_, mark) => reporters.get(misses[mark - 1].site)(mark);
        },
      });
    },
  };
}

function shadowCollective(
  it: InstructionOf<'collective'>,
  target: Register,
  shadows: Shadows,
  misses: Miss[],
): Instruction[] {
  const {
    collective,
    site,
    operands: [value, argument],
  } = it;
  const [marks, copy] = inRegister(shadows.of(value), shadows);
  if (collective.form !== 'move') {
    const combine = collective.family === 'first' ? collective.combine : EITHER;
    return [copy, { ...it, target, collective: { ...collective, combine, identity: 0 }, operands: [marks] }];
  }

  const known = new Map<number, number>();
  const otherwise: Move['otherwise'] = (localIndex, wanted) => {
    const source = Math.min(Math.max(wanted, -FARTHEST_SOURCE), FARTHEST_SOURCE);
    const key = localIndex * 4 * FARTHEST_SOURCE + source;
    const mark = known.get(key) ?? misses.push({ site, localIndex, source });
    known.set(key, mark);
    return mark;
  };
  return [
    copy,
    { ...it, target, collective: { ...collective, otherwise }, operands: [marks, argument] },
    {
      op: 'compute',
      target,
      operation: { code: (own, ofLane) => `${own} || ${ofLane}` },
      operands: [target, shadows.of(argument)],
      site,
    },
  ];
}

function describe(
  { site, localIndex, source }: Miss,
  use: InstructionOf<'store' | 'atomic' | 'rely'>,
  workgroup: Workgroup,
): Finding {
  const { subgroups, subgroupOf, laneOf, subgroupSize } = workgroup.seating;
  const exists = source >= 0 && source < subgroupSize;
  const isSeated = exists && subgroups[subgroupOf[localIndex]][source] !== MISSING_LANE;
  const lane = Math.abs(source) < FARTHEST_SOURCE ? `lane ${source}, which` : 'a lane that';
  const state = isSeated
    ? 'is not active here'
    : exists
      ? 'its partial subgroup lacks'
      : `a subgroup of ${subgroupSize} does not have`;
  const reached = use.op !== 'rely' ? 'a store' : use.use === 'branch' ? 'a branch' : 'an index';
  const finding = findingOf('inactive-lane', site, {
    message: `In ${workgroup.describe(localIndex)}, lane ${laneOf[localIndex]} takes a value from ${lane} ${state}. That value is indeterminate, and it reaches ${reached}${use.site.place ? ` on line ${use.site.place.line}` : ''}.`,
    repair: isSeated
      ? 'Move the shuffle before the branch, so that every lane takes part, and branch on its result.'
      : 'Discard the value with select or if where the source lane does not exist.',
    related: { site: use.site, message: `Here it reaches ${reached}.` },
  });
  return { ...finding, invocation: linkTo(workgroup, localIndex) };
}

import type { InstructionOf, Variable } from '../ir';
import type { Workgroup } from '../runtime/workgroup';
import { elementName } from './cells';
import { type Finding, findingOf, linkTo } from './findings';

export type MemoryAccess = InstructionOf<'load' | 'store' | 'atomic'>;

interface Party {
  access: MemoryAccess;
  lane: number;
  workgroup: number;
}

export function isWrite(access: MemoryAccess): boolean {
  return access.op === 'store' || (access.op === 'atomic' && access.operation.update !== undefined);
}

/** The barrier that orders accesses to a shared variable. */
export function barrierSpaceOf({ space, texture }: Variable): InstructionOf<'barrier'>['space'] {
  return texture ? 'texture' : space === 'workgroup' ? 'workgroup' : 'storage';
}

function isPlainStore(access: MemoryAccess): boolean {
  return access.op === 'store' || (access.op === 'atomic' && access.operation.family === 'store');
}

function verbOf(access: MemoryAccess): string {
  if (access.op !== 'atomic') return access.op === 'load' ? 'read' : 'written';
  return isPlainStore(access) ? 'stored' : 'updated';
}

/** The finding for two accesses that nothing orders, the earlier first. It is placed at the store. */
export function describeClash(
  workgroup: Workgroup,
  parties: [Party, Party],
  address: number,
  isSameValue: boolean,
): Finding {
  const [writer, other] = isPlainStore(parties[0].access) ? parties : parties.toReversed();
  const { variable } = writer.access;
  const element = elementName(variable, address);
  const deedOf = (party: Party): string =>
    `${verbOf(party.access)} by ${workgroup.describe(party.lane, party.workgroup)}`;
  const whereOf = ({ access }: Party): string =>
    access.site.place ? ` on line ${access.site.place.line}` : '';

  const isAcross = writer.workgroup !== other.workgroup;
  const isAtomic = writer.access.op === 'atomic';
  const isComponent = parties.some(({ access }) => access.op === 'store' && access.vector);
  const barrier = `${barrierSpaceOf(variable)}Barrier()`;
  const sentences = [
    `${element} is ${deedOf(writer)}${whereOf(writer)}, and ${deedOf(other)}${whereOf(other)}, ${isAcross ? 'and no barrier reaches across workgroups' : `with no ${barrier} between them`}.`,
    isAtomic && 'The result depends on which comes first.',
    isComponent && 'Writing one component of a vector may rewrite all of it.',
    isSameValue && 'Both write the same value, which WGSL still counts as a race.',
  ];

  let repair = `Put a ${barrier} between the two. A barrier orders only its own address space.`;
  if (isAcross) repair = 'Do the two in separate dispatches, or let each workgroup keep to its own elements.';
  if (other.access.op === 'store' && writer.access.site === other.access.site)
    repair = 'Let one invocation write it, give each its own element, or make it an atomic.';
  const finding = findingOf(isAtomic ? 'order-dependent' : 'data-race', writer.access.site, {
    message: sentences.filter(Boolean).join(' '),
    repair,
    related: { site: other.access.site, message: `Here it is ${deedOf(other)}.` },
    ...(isSameValue && { severity: 'warning' }),
  });
  return { ...finding, invocation: linkTo(workgroup, writer.lane, writer.workgroup) };
}

// Finds the line of a failure that no rule of WGSL covers: the first divergence of the GPU from the reference.
import type { Backend } from '../backend/backend';
import { formatValue } from '../data/format';
import { type Scalars, slotAt } from '../data/scalars';
import type { Texture } from '../data/texture';
import { numberOf, turnsOf, upTo } from '../kernel/schedule';
import { type Problem, ProblemError } from '../problem';
import { ownerOfScalar } from '../present/cells';
import { LastWriter, type Writer } from '../analysis/last-writer';
import type { Irregularity } from '../analysis/replay';
import { isInteger, rangeOf, TEXEL_FORMATS } from '../wgsl/texel-formats';
import type { Difference } from './agreement';
import { adding, type Ran } from './evidence';
import { findFirstDivergence } from './first-divergence';
import type { DifferenceAnalysis } from './difference-analysis';
import { replay } from './replay';
import { firstWhere } from './search';

/** Where a failure shows: a wrong value, or a record of choices that is not legal. */
type Symptom = Difference | Irregularity;

/** The statement at which a symptom shows, as far as it is known. */
type Sighting = Pick<Problem, 'place' | 'cell'> &
  Pick<Writer, 'invocation'> & { message: string; mayBeWrapped?: boolean };

const WRAPPED =
  'WGSL clamps an integer that does not fit the format of its texture, but some GPUs wrap it: clamp it in the kernel.';

/** Without a `backend`, or if a trace hides the failure, the line is that of the store. */
export async function addLineOfFailure(
  ran: Ran,
  analysis: DifferenceAnalysis,
  backend: Backend | undefined,
  symptom: Symptom,
): Promise<Ran> {
  const last = await sightingOf(symptom, analysis);
  const found =
    backend && (await search(backend, analysis, last).catch((error: unknown) => untraced(last, error)));
  const { mayBeWrapped, ...sighting } = found ?? last;
  const problem: Problem = { severity: 'error', kind: 'mismatch', cell: last.cell, ...sighting };
  const remarks = problem.place ? [`See line ${problem.place.line}.`] : [];
  if (mayBeWrapped) remarks.push(WRAPPED);
  return adding({ ...ran, problems: [problem, ...ran.problems] }, { remarks });
}

async function search(backend: Backend, analysis: DifferenceAnalysis, last: Sighting): Promise<Sighting> {
  const { reference } = analysis;
  const numberAt = ({ invocation: { pass, turn = 0 } }: Sighting): number =>
    numberOf(reference.plan, { pass, turn });
  const earlier = await firstWhere(numberAt(last), async (number) => {
    const replayed = await replay(backend, reference, upTo(reference.plan, number));
    const symptom = replayed.irregularity ?? replayed.explanation.unexplained.at(0);
    return symptom && sightingOf(symptom, replayed.analysis);
  });
  const first = earlier?.found ?? last;
  const divergence = await findFirstDivergence(
    backend,
    reference,
    upTo(reference.plan, numberAt(first)),
    first.invocation,
  );
  if (divergence) return divergence;
  const cause = first.mayBeWrapped
    ? 'A trace has the value before the texture converts it, and does not show the difference.'
    : 'A traced run does not show the difference: tracing may have changed what the compiler did.';
  return { ...first, message: `${first.message} ${cause}` };
}

function untraced(sighting: Sighting, error: unknown): Sighting {
  if (!(error instanceof ProblemError)) throw error;
  return {
    ...sighting,
    message: `${sighting.message} It could not be traced to its first statement. ${error.problems[0].message}`,
  };
}

async function sightingOf(symptom: Symptom, { reference }: DifferenceAnalysis): Promise<Sighting> {
  if ('message' in symptom)
    return { message: symptom.message, place: symptom.site?.place, invocation: symptom.invocation };
  const {
    buffer,
    actual,
    expected,
    scalars: [scalar],
  } = symptom;
  const writers = new LastWriter(expected.offsetAt(scalar));
  await reference.run(writers);
  const cell = { buffer, scalar };
  const writer = writers.in(buffer);
  const show = (side: Scalars): string => formatValue(side.get(scalar), side.kindAt(scalar));
  const values = `${buffer}${slotAt(expected.layout, scalar).path} is ${show(actual)} on the GPU, and ${show(expected)} in the reference`;
  const planned = reference.plan.buffers.find(({ name }) => name === buffer)!;
  if (writer)
    return {
      message: `${values}, where \`${writer.site.text}\` is its last store.`,
      place: writer.site.place,
      cell,
      invocation: writer.invocation,
      mayBeWrapped: planned.texture && mayBeClamped(planned.texture, scalar, expected.get(scalar)),
    };

  const pass = Math.min(planned.pass, reference.plan.passes.length - 1);
  const { program, entry } = reference.plan.passes[pass];
  const { workgroup = 0, localIndex = 0 } = ownerOfScalar(planned, reference.plan.passes[pass], scalar) ?? {};
  const invocation = { pass, turn: Math.max(turnsOf(reference.plan, pass) - 1, 0), workgroup, localIndex };
  return {
    message: `${values}, where nothing stores it.`,
    place: program.placeOf(entry.declaration.name),
    cell,
    invocation,
  };
}

/** Whether a channel holds a value to which it clamps the integers that do not fit. */
function mayBeClamped({ format }: Texture, scalar: number, value: number): boolean {
  const { channels } = TEXEL_FORMATS[format];
  const channel = channels[scalar % channels.length];
  return isInteger(channel) && channel.bits < 32 && value !== 0 && rangeOf(channel).includes(value);
}

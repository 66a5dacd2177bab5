// Decides which pipelines of a capture an edited shader replaces.
import { groupBy } from '../../collections';
import { refuse, unlessRefused } from '../../problem';
import type { EventLog } from '../../record/events';
import type { ShaderEdit } from '../../record/replay';
import { reflect } from '../../wgsl/reflect';
import { unknownName } from '../../wording';
import { programOf, type Shader } from '../shader';

/** `kernel` is a name as the capture lists it, or an entry point that only one of its shaders has. */
export interface Edit extends Shader {
  kernel: string;
}

/** A pipeline that ran under a kernel's name. One pipeline may have several names, and one name several pipelines. */
interface NamedPipeline {
  pipeline: number;
  kernel: string;
}

/**
 * An edit replaces its kernel's whole shader, as saving the file would, so it is also for the other kernels with that
 * text whose entry points it has. An edit that names one of those goes before it.
 */
export function pipelinesEditedBy(log: EventLog, edits: Edit[]): Map<number, Shader> {
  const all = namedPipelinesOf(log);
  const shared = new Map<number, Edit>();
  const named = new Map<number, Edit>();
  for (const edit of edits) {
    const own = pipelinesCalled(edit.kernel, all, log).map(({ pipeline }) => pipeline);
    const rival = own
      .map((pipeline) => named.get(pipeline))
      .find((other) => other && other.code !== edit.code);
    if (rival)
      refuse(
        rival.kernel === edit.kernel
          ? `${edit.kernel} has two edits. Give one.`
          : `${rival.kernel} and ${edit.kernel} share a pipeline, and have different edits. Give one.`,
      );
    const entries = reflect(programOf(edit)).entryPoints.map(({ name }) => name);
    for (const pipeline of own) named.set(pipeline, edit);
    for (const { pipeline } of all)
      if (codeOf(log, pipeline) === codeOf(log, own[0]) && entries.includes(log.pipelines[pipeline].entry))
        shared.set(pipeline, edit);
  }
  return new Map(
    [...new Map([...shared, ...named])].filter(([pipeline, { code }]) => code !== codeOf(log, pipeline)),
  );
}

/** Lists the kernels of the `changed` pipelines, and apart from that, those of them that no edit names. */
export function kernelsChangedBy(
  log: EventLog,
  edits: Edit[],
  changed: Set<number>,
): { edited: string[]; reached: string[] } {
  const all = namedPipelinesOf(log);
  const edited = kernelsOf(all.filter(({ pipeline }) => changed.has(pipeline)));
  const named = new Set(kernelsOf(edits.flatMap(({ kernel }) => pipelinesCalled(kernel, all, log))));
  return { edited, reached: edited.filter((kernel) => !named.has(kernel)) };
}

/** An edit to one entry point's code leaves the others of its shader as they were. */
export function pipelinesChangedBy(
  { pipelines, modules }: EventLog,
  edits: Map<number, Shader>,
): Set<number> {
  const reachedBy = (shader: Shader, name: string): string | undefined =>
    unlessRefused(() => {
      const program = programOf(shader);
      const entry = reflect(program).entryPoints.find((each) => each.name === name);
      // A declaration's text leaves out the attributes before it.
      const nodes = entry ? [entry.declaration, ...entry.reach.globals] : [];
      return nodes
        .flatMap((node) => [...(node.attributes ?? []), node].map((part) => program.textOf(part)))
        .join('\n');
    });
  const changed = [...edits].filter(([pipeline, edit]) => {
    const { module, entry } = pipelines[pipeline];
    return reachedBy(edit, entry) !== reachedBy({ ...edit, code: modules[module].code }, entry);
  });
  return new Set(changed.map(([pipeline]) => pipeline));
}

export function shaderEditsOf(log: EventLog, edits: Map<number, Shader>): ShaderEdit[] {
  const edited = namedPipelinesOf(log).filter(({ pipeline }) => edits.has(pipeline));
  return Array.from(
    groupBy(edited, ({ pipeline }) => edits.get(pipeline)!),
    ([{ code }, own]) => ({ kernels: kernelsOf(own), before: codeOf(log, own[0].pipeline), after: code }),
  );
}

function namedPipelinesOf({ events }: EventLog): NamedPipeline[] {
  const dispatches = events.filter((event) => event.kind === 'dispatch');
  return [...new Map(dispatches.map((event) => [`${event.pipeline} ${event.kernel}`, event])).values()];
}

function kernelsOf(pipelines: NamedPipeline[]): string[] {
  return [...new Set(pipelines.map(({ kernel }) => kernel))];
}

function codeOf({ modules, pipelines }: EventLog, pipeline: number): string {
  return modules[pipelines[pipeline].module].code;
}

function pipelinesCalled(wanted: string, all: NamedPipeline[], log: EventLog): NamedPipeline[] {
  const isWanted = (name: string): boolean => name.toLowerCase() === wanted.trim().toLowerCase();
  const byName = all.filter(({ kernel }) => isWanted(kernel));
  if (byName.length > 0) return byName;
  const found = all.filter(({ pipeline }) => isWanted(log.pipelines[pipeline].entry));
  if (found.length === 0) refuse(unknownName('kernel', wanted, kernelsOf(all)));
  if (found.some(({ pipeline }) => codeOf(log, pipeline) !== codeOf(log, found[0].pipeline)))
    refuse(`Several kernels have the entry point ${wanted}. Name one: ${kernelsOf(found).join(', ')}.`);
  return found;
}

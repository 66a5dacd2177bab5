// Decides which pipelines of a capture an edited shader replaces.
import { groupBy } from '../../collections';
import { refuse, unlessRefused } from '../../problem';
import type { EventLog } from '../../record/events';
import type { ShaderEdit } from '../../record/replay';
import { reflect } from '../../wgsl/reflect';
import { unknownName } from '../../wording';
import { programOf, type Shader } from '../shader';

/** `kernel` is a name as the capture lists it, or an entry point that only one of its kernels has. */
export interface Edit extends Shader {
  kernel: string;
}

/**
 * An edit replaces its kernel's whole shader, as saving the file would, so it is also for the other entry points of
 * that shader that it has. An edit that names one of those goes before it.
 */
export function pipelinesEditedBy(log: EventLog, edits: Edit[]): Map<number, Shader> {
  const names = kernelNamesOf(log);
  const codeOf = (pipeline: number): string => log.modules[log.pipelines[pipeline].module].code;

  const shared = new Map<number, Shader>();
  const named = new Map<number, Shader>();
  for (const { kernel, ...shader } of edits) {
    const own = pipelinesCalled(kernel, names, log);
    if (named.has(own[0])) refuse(`${kernel} has two edits. Give one.`);
    const entries = reflect(programOf(shader)).entryPoints.map(({ name }) => name);
    for (const pipeline of own) named.set(pipeline, shader);
    for (const pipeline of names.keys())
      if (codeOf(pipeline) === codeOf(own[0]) && entries.includes(log.pipelines[pipeline].entry))
        shared.set(pipeline, shader);
  }
  return new Map(
    [...new Map([...shared, ...named])].filter(([pipeline, { code }]) => code !== codeOf(pipeline)),
  );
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
  const names = kernelNamesOf(log);
  return Array.from(
    groupBy(edits.keys(), (pipeline) => edits.get(pipeline)!),
    ([{ code }, pipelines]) => ({
      kernels: pipelines.map((pipeline) => names.get(pipeline)!),
      before: log.modules[log.pipelines[pipelines[0]].module].code,
      after: code,
    }),
  );
}

/** The names are keyed by pipeline. */
function kernelNamesOf({ events }: EventLog): Map<number, string> {
  return new Map(
    events.flatMap((event) => (event.kind === 'dispatch' ? [[event.pipeline, event.kernel]] : [])),
  );
}

function pipelinesCalled(wanted: string, names: Map<number, string>, { pipelines }: EventLog): number[] {
  const isWanted = (name: string): boolean => name.toLowerCase() === wanted.trim().toLowerCase();
  const byName = [...names].filter(([, name]) => isWanted(name));
  const found =
    byName.length > 0 ? byName : [...names].filter(([pipeline]) => isWanted(pipelines[pipeline].entry));
  const kernels = [...new Set(found.map(([, name]) => name))];
  if (kernels.length === 0) refuse(unknownName('kernel', wanted, [...new Set(names.values())]));
  if (kernels.length > 1)
    refuse(`Several kernels have the entry point ${wanted}. Name one: ${kernels.join(', ')}.`);
  return found.map(([pipeline]) => pipeline);
}

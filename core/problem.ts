import { runConditionsSchema } from './conditions';
import type { ProblemKind } from './problem-kinds';
import { z } from './schema';

/** The most severe comes first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;

/** A span of a user's file. Lines and columns count from 1; columns and offsets are UTF-16 code units. */
export const placeSchema = z.object({
  file: z.string(),
  offset: z.number(),
  length: z.number(),
  line: z.number(),
  column: z.number(),
});
export type Place = z.infer<typeof placeSchema>;

/** A line of the program that calls WebGPU. Its file is named from the project's folder. */
export const hostLineSchema = z.object({
  file: z.string().max(2000),
  line: z.int().min(1),
  column: z.int().min(0).optional(),
});
export type HostLine = z.infer<typeof hostLineSchema>;

export type SetupPath = (string | number)[];

/** All count from 0. `workgroup` and `localIndex` are flat indices. */
const invocationSchema = z.object({
  pass: z.number(),
  turn: z.number().optional(),
  workgroup: z.number(),
  localIndex: z.number(),
  /** How often it had run the statement before. */
  visit: z.number().optional(),
});

export const problemSchema = z.object({
  severity: z.enum(SEVERITIES),
  message: z.string(),
  /** The kind lets a program or the window act on it, as with `runaway-loop`. A stored kind may be unknown. */
  kind: z.custom<ProblemKind>((kind) => typeof kind === 'string').optional(),
  place: placeSchema.optional(),
  /** In a capture: the host's call that is at fault, or else where the kernel's line stands in the host's file. */
  host: hostLineSchema.optional(),
  /** The position of that call among the capture's events. */
  event: z.int().min(0).optional(),
  /** The positions of the other calls that the message names. */
  relatedEvents: z.array(z.int().min(0)).optional(),
  /** The position of the resource that it is about. Resources with one label and one creation stack count as the first. */
  resource: z.int().min(0).optional(),
  /** The value at fault, when the cause lies in the setup. */
  setupPath: z.array(z.union([z.string(), z.number()])).optional(),
  /** The output that it is about. */
  cell: z.object({ buffer: z.string(), scalar: z.number() }).optional(),
  /** The index that was out of bounds, and the length that it was held against. */
  bounds: z.object({ index: z.number(), length: z.number() }).optional(),
  /** The other places that have a part in it, such as the second access of a race. */
  related: z
    .array(
      z.object({
        place: placeSchema,
        host: hostLineSchema.optional(),
        message: z.string(),
        invocation: invocationSchema.optional(),
      }),
    )
    .optional(),
  /** Rows of cells that go with the message, with the headings first. */
  table: z.array(z.array(z.string())).optional(),
  /** How often a finding came up. */
  count: z.number().optional(),
  /** What would likely put a finding right, or close a gap. */
  repair: z.string().optional(),
  /** The first invocation in which a finding came up. */
  invocation: invocationSchema.optional(),
  /** The sizes at which a finding came up, for a kernel that uses subgroups. */
  subgroupSizes: z.array(z.number()).optional(),
  /** A problem that the result's own run does not show has those of a run that does. */
  conditions: runConditionsSchema.optional(),
  /** Whether the case's failure follows from this problem, which is then reported first. */
  isCause: z.boolean().optional(),
  /** Whether the user has listed it as known. It would otherwise be an error. */
  isAccepted: z.boolean().optional(),
});
export type Problem = z.infer<typeof problemSchema>;

/** A fault in what the user brought or in their machine. Any other exception is a bug in Lanescope. */
export class ProblemError extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map(describeProblem).join('\n'));
  }
}

/** The kernel may be fine, but this adapter lacks what it needs. */
export class UnsupportedError extends ProblemError {}

export function refuse(message: string, details: Omit<Problem, 'severity' | 'message'> = {}): never {
  throw new ProblemError([{ severity: 'error', message, ...details }]);
}

/** Returns the result of `work`, or undefined if it throws a `ProblemError`. */
export function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    return ignoreRefusal(error);
  }
}

/** Rethrows anything but a `ProblemError`. */
export function ignoreRefusal(error: unknown): undefined {
  if (error instanceof ProblemError) return undefined;
  throw error;
}

export function unsupported(message: string, place?: Place): never {
  throw new UnsupportedError([{ severity: 'warning', kind: 'unsupported', message, place }]);
}

export function isSamePlace(a: Place | undefined, b: Place | undefined): boolean {
  return a !== undefined && a.file === b?.file && a.offset === b.offset && a.length === b.length;
}

/** Names a line as `line 7`, or outside the kernel's `own` file, as `lib.wgsl line 7`. */
export function nameLine({ file, line }: Pick<Place, 'file' | 'line'>, own: string): string {
  return `${file === own ? '' : `${file} `}line ${line}`;
}

export function describePlace({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

export function describeHostLine({ file, line }: HostLine): string {
  return `${file}:${line}`;
}

/** In a capture, the host's line leads, as in `sim.ts:41 (step.wgsl:4:3)`. It is empty if there is neither. */
export function describeLocation({ host, place }: Pick<Problem, 'host' | 'place'>): string {
  if (!host) return place ? describePlace(place) : '';
  return place ? `${describeHostLine(host)} (${describePlace(place)})` : describeHostLine(host);
}

export function describeProblem({ place, message }: Problem): string {
  return place ? `${describePlace(place)}: ${message}` : message;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function problemsOf(error: unknown): Problem[] {
  return error instanceof ProblemError ? error.problems : [{ severity: 'error', message: messageOf(error) }];
}

export function isError(problem: Problem): boolean {
  return problem.severity === 'error';
}

// Builtins on whole vectors and matrices. Each is its defining formula, so it inherits that formula's error.
import { type Arithmetic, childrenOf, scalarOf } from '../lower/arithmetic';
import { SAME_BITS } from '../lower/operations';
import { childOf, type Value, valueOf, vectorOf } from '../lower/terms';
import { OF_SCALAR_LENGTH, UNBOUNDED } from './accuracy';
import { type Builtin, builtin } from './builtin';
import { LENGTH_OVERFLOW } from './definitions';
import { greatest, SQUARE_ROOT } from './numeric';

function lengthOf(math: Arithmetic, e: Value): Value {
  if (e.parts.length > 1) return math.map(SQUARE_ROOT, [math.dot(e, e)]);
  const hazards = [LENGTH_OVERFLOW(e.parts[0].kind)];
  return math.map({ meaning: Math.abs, accuracy: OF_SCALAR_LENGTH, hazards }, [e]);
}

function rotated({ parts }: Value, by: number): Value {
  return vectorOf(...parts.slice(by), ...parts.slice(0, by));
}

function determinantOf(math: Arithmetic, [first, ...rest]: Value[][]): Value {
  if (rest.length === 0) return first[0];
  const minorOf = (row: number): Value[][] => rest.map((column) => column.toSpliced(row, 1));
  return first
    .map((entry, row) => math.multiply(entry, determinantOf(math, minorOf(row))))
    .reduce((total, term, row) => math.binary(row % 2 === 0 ? '+' : '-', total, term));
}

export const GEOMETRY_BUILTINS: Builtin[] = [
  builtin(
    'dot(a: vecN<T>, b: vecN<T>) -> T',
    'The sum of the products of the components.',
    ({ math }, a, b) => math.dot(a, b),
  ),
  builtin('cross(a: vec3<T>, b: vec3<T>) -> vec3<T>', 'The cross product.', ({ math }, a, b) =>
    math.subtract(math.multiply(rotated(a, 1), rotated(b, 2)), math.multiply(rotated(a, 2), rotated(b, 1))),
  ),
  builtin('length(e: vecN<T>) -> T', 'The Euclidean length.', ({ math }, e) => lengthOf(math, e)),
  builtin('distance(a: vecN<T>, b: vecN<T>) -> T', 'The length of a - b.', ({ math }, a, b) =>
    lengthOf(math, math.subtract(a, b)),
  ),
  builtin('normalize(e: vecN<T>) -> vecN<T>', 'e, scaled to length 1. Undefined for zero.', ({ math }, e) =>
    math.divide(e, lengthOf(math, e)),
  ),
  builtin(
    'faceForward(e: vecN<T>, incident: vecN<T>, normal: vecN<T>) -> vecN<T>',
    'e if the incident ray runs against the normal, otherwise -e.',
    ({ math }, e, incident, normal) =>
      math.select(math.unary('-', e), e, math.binary('<', math.dot(incident, normal), 0)),
  ),
  builtin(
    'reflect(incident: vecN<T>, normal: vecN<T>) -> vecN<T>',
    'The direction of a ray after a mirror with that unit normal.',
    ({ math }, incident, normal) =>
      math.subtract(incident, math.multiply(math.multiply(2, math.dot(normal, incident)), normal)),
  ),
  builtin(
    'refract(incident: vecN<T>, normal: vecN<T>, ratio: T) -> vecN<T>',
    'The direction of a ray after entering a surface, or zero if it is totally reflected.',
    ({ math, kind }, incident, normal, ratio) => {
      const zero = scalarOf(kind, 0);
      const cosine = math.dot(normal, incident);
      const sineSquared = math.subtract(1, math.multiply(cosine, cosine));
      const k = math.subtract(1, math.multiply(math.multiply(ratio, ratio), sineSquared));
      const root = math.map(SQUARE_ROOT, [math.map({ meaning: greatest }, [k, zero])]);
      const bend = math.multiply(math.add(math.multiply(ratio, cosine), root), normal);
      return math.select(math.subtract(math.multiply(ratio, incident), bend), zero, math.binary('<', k, 0));
    },
  ),
  builtin(
    'determinant(m: matNxN<T>) -> T',
    'The determinant. WGSL does not bound its error.',
    ({ math }, m) =>
      math.map({ ...SAME_BITS, accuracy: UNBOUNDED }, [determinantOf(math, childrenOf(m).map(childrenOf))]),
  ),
  builtin('transpose(m: matCxR<T>) -> matRxC<T>', 'The matrix with its rows as columns.', ({ result }, m) =>
    valueOf(
      result,
      childOf(m, 0).parts.flatMap((_, row) => childrenOf(m).map(({ parts }) => parts[row])),
    ),
  ),
];

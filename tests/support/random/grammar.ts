// Random WGSL that is spelled awkwardly: few parentheses, few spaces, and comments and attributes wherever they may
// go. Not all of it is valid, so a compiler has to sift it.
import fc from 'fast-check';

/** A space in a form is a place between two tokens, and `$name` is any form of that name. */
const GRAMMAR: Record<string, string[]> = {
  number: ['a', 'b', 'é', '3', '7i', '0x1F', 'v . y', 'i32 ( 2.5e0 )', 'i32 ( 0x.8p3f )', 'i32 ( 01.f )'],
  int: [
    ...['+', '-', '*', '- -'].map((symbol) => `$int ${symbol} $int`),
    ...['( $int )', '- $int', '~ $int', '$int / 2', '$int % 5', '( $number << 1 )', '( $number >> 1 )'],
    ...[
      '( $number & $number & $number )',
      '( $number | $number )',
      'i32 ( $bool )',
      'max ( $int , $int $, )',
    ],
    'select ( $int , select ( $int , $int , $bool ) , $bool $, )',
    'array < i32 , 2 $, > ( $int , $int ) [ i32 ( $bool ) ]',
    'array < vec2 < i32 > , 1 + i32 ( $bool ) > ( ) [ 0 ] . x',
    'array < array < i32 , 1 << 1 > , select ( 1 , 2 , $bool ) > ( ) [ 0 ] [ 1 ]',
    'bitcast < i32 $, > ( i32 ( $int ) )',
  ],
  truth: ['a < b', 'b > a', 'é < 3', '3 > é', 'a >= b', 'v . x < b', 'true'],
  bool: [
    ...['<', '>', '<', '>', '<=', '>=', '==', '!='].map((symbol) => `$int ${symbol} $int`),
    ...['$bool && $bool', '$bool || $truth', '! ( $bool )', '( $bool ) == ( $bool )', '$number << 1 > $int'],
    ...['all ( vec2 ( $bool , $bool ) )', 'any ( vec2 < bool > ( $bool , $bool ) )'],
  ],
  simple: [
    'x += $int ;',
    'x -- ;',
    'x ++ ;',
    '( x ) = x - - a ;',
    '* & x ^= b ;',
    '_ = x ;',
    ';',
    'x >>= 1 ;',
  ],
  statement: [
    '$@ if x < $int $block else if $bool $block else $block',
    '$@ for ( var i = 2 ; i > 0 ; i -- ) $block',
    '{ var i = 0 ; $@ while i < 2 $@ { i ++ ; $statement } }',
    '$@ loop $@ { $statement continuing $@ { x ++ ; break if x > 0 || x < 1 ; } }',
    '$@ switch x & 3 $@ { case 0 , 2 $, $: $block case 1 , default $, $: $block }',
    '{ let a = a + x ; var b : vec2 < i32 > = vec2 ( b ) ; x = a * b . y ; }',
    '{ const_assert a < b ; let p : ptr < function , i32 $, > = & x ; * p = * p * * p ; }',
    'x = twice ( $int $, ) - x ;',
  ],
  block: ['$@ { $statement $statement }'],
  '@': ['', '@ diagnostic ( off , derivative_uniformity $, )'],
  ',': ['', ','],
  ':': ['', ':'],
};
/** What stands for a name where the forms nest no deeper. */
const LEAVES: Record<string, string> = { int: 'number', bool: 'truth', statement: 'simple' };

const gap = fc.oneof(
  { arbitrary: fc.constant(''), weight: 12 },
  { arbitrary: fc.constant(' '), weight: 6 },
  fc.constantFrom('\n', '\u2028', '\u200e', '/* > /* ( */ */', '/**/', ' // < {\r\n', ' //\u0085'),
);

function tokensOf(form: string, depth: number): fc.Arbitrary<string[]> {
  const pieces = form.split(' ').map((token) => {
    if (token[0] !== '$') return fc.constant(token ? [token] : []);
    const name = token.slice(1);
    const forms = [...GRAMMAR[LEAVES[name] ?? name], ...(depth > 0 && LEAVES[name] ? GRAMMAR[name] : [])];
    return fc.constantFrom(...forms).chain((inner) => tokensOf(inner, depth - Number(name in LEAVES)));
  });
  return fc.tuple(...pieces).map((lists) => lists.flat());
}

function spelled(form: string, depth: number): fc.Arbitrary<string> {
  const wouldJoin = (left: string, right = '') => /[\wé] [\wé]|\/ /.test(`${left.at(-1)} ${right[0]}`);
  return tokensOf(form, depth).chain((tokens) =>
    fc
      .tuple(...tokens.map(() => gap))
      .map((gaps) =>
        tokens.map((token, at) => token + (wouldJoin(token, tokens[at + 1]) ? ' ' : '') + gaps[at]).join(''),
      ),
  );
}

const CONSTANTS = 'const a = 2i ; const b = 5 ; const é = - 3 ; const v = vec2 ( 4 , 9 ) ;';

/** It ends in the constant `result`. */
export const constantModule = spelled(`${CONSTANTS} const result : i32 = i32 ( $bool ) + $int ;`, 3);

export const statementModule = spelled(
  `${CONSTANTS} @ group ( 0 $, ) @ binding ( a - 2 ) var < storage , read_write $, > out : array < i32 , 1 > ; ` +
    'fn twice ( n : i32 $, ) -> i32 $@ { return n + n ; } ; ' +
    '@ fragment fn depth ( ) -> @ builtin ( frag_depth , less $, ) f32 { return 0 ; } ' +
    '$@ @ compute @ workgroup_size ( 1 $, ) fn main ( ) $@ { var x = 1 ; $statement $statement out [ 0 ] = x ; }',
  2,
);

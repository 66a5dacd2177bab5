// `@if(A) { declarations }` at module scope, which WESL's Rust compiler takes and Bevy uses. wesl takes a condition
// only on one declaration, so a block is settled here: its braces go if it holds, and all of it if it does not.
import type { Conditions } from 'wesl/core';
import { refuse, unlessRefused } from '../../problem';
import { blanked } from '../preprocessor/comments';
import { holds } from '../preprocessor/condition';

const TOKEN = /@\s*(?:(if|elif)\s*(?=\()|else\b)|[(){};]/g;

export function withoutConditionalBlocks(code: string, conditions: Conditions): string {
  if (!/@\s*if\b/.test(code)) return code;
  const tokens = [...code.matchAll(TOKEN)];
  const gone: [start: number, end: number][] = [];
  let next = 0;

  const endOf = (token: RegExpExecArray | undefined): number =>
    token ? token.index + token[0].length : code.length;
  /** Moves past the next token, and if it opens a bracket, past all up to the one that closes it. */
  function skip(): number {
    let depth = 0;
    do depth += Number('({'.includes(tokens[next][0])) - Number(')}'.includes(tokens[next][0]));
    while (++next < tokens.length && depth > 0);
    return endOf(tokens[next - 1]);
  }
  function skipDeclaration(start: number): number {
    const last = /^\s*import\b/.test(code.slice(start, tokens[next]?.index)) ? ';' : ';{';
    while (next < tokens.length && !last.includes(tokens[next][0])) skip();
    return next < tokens.length ? skip() : code.length;
  }
  function isTrue(condition: string): boolean {
    const known = condition.replace(/\p{XID_Continue}+/gu, (name) =>
      String(name === 'true' || conditions[name] === true),
    );
    return unlessRefused(() => holds(known.replace(/,\s*\)$/, ')'), refuse)) ?? false;
  }

  /** The chain of `@if`, `@elif` and `@else` under way at module scope, and in each block that holds. */
  const chains = [{ isTaken: false, hasBlock: false }];
  while (next < tokens.length) {
    const token = tokens[next];
    const [text, keyword] = token;
    if (text === '}' && chains.length > 1) {
      chains.pop();
      gone.push([token.index, skip()]);
    } else if (text[0] !== '@') skip();
    else {
      next++;
      const end = keyword ? skip() : endOf(token);
      const chain = chains[chains.length - 1];
      if (keyword === 'if') chain.isTaken = chain.hasBlock = false;
      const isLive = !chain.isTaken && (!keyword || isTrue(code.slice(endOf(token), end)));
      const isBlock = tokens[next]?.[0] === '{' && code.slice(end, tokens[next].index).trim() === '';
      chain.isTaken ||= isLive;
      chain.hasBlock ||= isBlock;
      if (!chain.hasBlock) continue;
      gone.push([token.index, !isLive ? skipDeclaration(end) : isBlock ? endOf(tokens[next++]) : end]);
      if (isLive && isBlock) chains.push({ isTaken: false, hasBlock: false });
    }
  }
  const kept = gone.map(
    ([start, end], at) => code.slice(gone[at - 1]?.[1] ?? 0, start) + blanked(code.slice(start, end)),
  );
  return kept.join('') + code.slice(gone.at(-1)?.[1] ?? 0);
}

// Parsers and compilers recurse, so a source that nests past any real use is refused before one sees it.
import { LIMITS } from '../limits';
import { refuse } from '../problem';
import { formatCount } from '../wording';
import { sourceFile } from './source';

const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|\belse\b|[-+*/%&|^~!<>.,;()[\]{}]/g;

export function requireShallow(file: string, text: string): void {
  /** For each open bracket, how long the chain of operators or of `else` under way in it is. */
  const chains = [0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.length > 1 && token !== 'else') continue;
    if ('([{'.includes(token)) chains.push(0);
    else if (')]}'.includes(token)) chains.length = Math.max(chains.length - 1, 1);
    else chains[chains.length - 1] = ',;'.includes(token) ? 0 : chains[chains.length - 1] + 1;

    const excess =
      (chains.length > LIMITS.sourceNesting + 1 &&
        `Brackets may nest at most ${LIMITS.sourceNesting} deep.`) ||
      (chains[chains.length - 1] > LIMITS.sourceChain &&
        `This nests too deep: an expression or an if may have at most ${formatCount(LIMITS.sourceChain)} operators or elses in a row.`);
    if (excess) refuse(excess, { place: sourceFile(file, text).locate(index, token.length) });
  }
}

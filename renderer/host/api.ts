import { ProblemError } from '@core/problem';
import type { ArgumentOf, Bridge, CallName, ResultOf } from '@main/api/contract';
import { httpBridge } from './http-bridge';
import { withoutProxies } from './without-proxies';

export const bridge: Bridge = typeof lanescope === 'undefined' ? httpBridge : lanescope;

/** Calls the Node side. */
export async function call<Name extends CallName>(
  name: Name,
  ...[argument]: ArgumentOf<Name> extends undefined ? [] : [ArgumentOf<Name>]
): Promise<ResultOf<Name>> {
  const { result, problems } = await bridge.call(name, withoutProxies(argument));
  if (problems) throw new ProblemError(problems);
  return result as ResultOf<Name>;
}

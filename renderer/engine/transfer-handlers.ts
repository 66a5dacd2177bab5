// What Comlink cannot carry by itself. Both the window and the worker load this.
import { transferHandlers } from 'comlink';
import { type Problem, ProblemError, problemsOf } from '@core/problem';
import { holdsProxy, withoutProxies } from '../host/without-proxies';

const standard = transferHandlers.get('throw');
if (!standard) throw new Error('Comlink no longer has a handler for thrown values');

// Comlink keeps only the message of an error. This keeps its problems and their places.
transferHandlers.set('throw', {
  ...standard,
  serialize: (thrown) => [problemsOf((thrown as { value: unknown }).value), []],
  deserialize(problems) {
    throw new ProblemError(problems as Problem[]);
  },
});

transferHandlers.set('reactive', {
  canHandle: (value): value is unknown => holdsProxy(value),
  serialize: (value) => [withoutProxies(value), []],
  deserialize: (value) => value,
});

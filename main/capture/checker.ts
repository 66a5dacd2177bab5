// A worker thread that turns recorded dispatches into judged cases, one at a time.
import { parentPort } from 'node:worker_threads';
import { caseOfDispatch, type DispatchCase, failedCaseOf } from '@core/capture/dispatch-case';
import { judgeDispatch } from '@core/capture/judge-dispatch';
import { type CheckerMessage, type CheckJob, withoutBytesOf } from './check-job';

const port = parentPort!;
const cancellation = new AbortController();
const reply = (message: CheckerMessage): void => port.postMessage(message);

async function check(job: CheckJob): Promise<DispatchCase> {
  const onProgress = (done: number, total: number): void => reply({ share: done / total });
  const options = { force: job.force, signal: cancellation.signal, onProgress };
  if ('stored' in job) return judgeDispatch(job.stored, options);
  return judgeDispatch(caseOfDispatch(job.recorded), options).catch((error: unknown) =>
    failedCaseOf(job.recorded, error),
  );
}

port.on('message', (job: CheckJob | 'cancel') => {
  if (job === 'cancel') cancellation.abort();
  else void check(job).then((result) => reply({ result: withoutBytesOf(job, result) }));
});

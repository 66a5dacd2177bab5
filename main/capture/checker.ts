// A worker thread that turns recorded dispatches into judged cases, one at a time.
import { parentPort } from 'node:worker_threads';
import { caseOfDispatch, failedCaseOf, judgeDispatch } from '@core';
import { type CheckJob, withoutBytesOf } from './check-job';

const port = parentPort!;
const cancellation = new AbortController();

port.on('message', (job: CheckJob | 'cancel') => {
  if (job === 'cancel') return cancellation.abort();
  void judgeDispatch(caseOfDispatch(job.recorded), { force: job.force, signal: cancellation.signal })
    .catch((error: unknown) => failedCaseOf(job.recorded, error))
    .then((result) => port.postMessage(withoutBytesOf(job, result)));
});

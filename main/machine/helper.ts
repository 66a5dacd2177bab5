// The entry of a thread that helps the reference.
import { parentPort, workerData } from 'node:worker_threads';
import { help } from '@core/backend/threads/help';
import type { Assignment } from '@core/backend/threads/threads';

help(workerData as Assignment, (part) => parentPort?.postMessage(part));

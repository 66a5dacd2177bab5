import { help } from '@core/backend/threads/help';
import type { Assignment } from '@core/backend/threads/threads';

onmessage = ({ data }: MessageEvent<Assignment>): void => help(data, (part) => postMessage(part));

import { type Assignment, help } from '@core';

onmessage = ({ data }: MessageEvent<Assignment>): void => help(data, (part) => postMessage(part));

// A program that stores runs until it is killed. It prints each id once the store has acknowledged the run.
import { createHash } from 'node:crypto';
import { readFileSync, writeSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { type CaseResult, newRun, type RunHeader } from '@core/record/record';
import { RunStore } from '@main/store/run-store';

const [folder, templateFile] = process.argv.slice(2);
const { adapter, result }: { adapter: RunHeader['adapter']; result: CaseResult } = deserialize(
  readFileSync(templateFile),
);

writeSync(1, 'opening\n');
const store = new RunStore(folder);
for (;;) {
  const header = newRun('killed', adapter);
  const written = result.output!.buffers.find(({ after }) => after)!;
  written.after = createHash('shake128', { outputLength: written.before.length }).update(header.id).digest();
  store.append(header, [result, result]);
  writeSync(1, `${header.id}\n`);
}

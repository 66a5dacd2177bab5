import type { Command } from 'commander';
import type { CatalogCase } from '@core/catalog/suite';
import { refuse } from '@core/problem';
import type { CaseResult } from '@core/record/record';
import { referenceAdapter } from '@core/reference/adapter';
import { runCasesOnReference } from '@core/run/reference/run-cases';
import { runCases } from '@core/run/catalog/run-catalog';
import { plural } from '@core/wording';
import { writeWhole } from '../files/disk';
import { recordingCommand } from './command';
import { dawnGpus } from './gpus';
import { type JunitCase, junitXml } from './junit';
import { selectedCases, withSelectionFlags } from './list';
import { measurementLines } from './measurements';
import { Recording } from './recording';
import { withSourceFlags } from './source-flags';
import { chooseGpu, referenceOptionsOf, withTargetFlags } from './target';
import { isPath, testFiles, type TestFlags } from './test-files';
import { caseLine, problemText } from './text';

export const testCommand: Command = withTargetFlags(
  withSourceFlags(withSelectionFlags(recordingCommand('test'))),
  ['gpu', 'reference'],
)
  .description('run catalog cases, or the setups in a folder or file')
  .option('--junit <file.xml>', 'write the verdicts as JUnit XML')
  .option('--watch', 'with a folder or file: test again what changes')
  .action(async (queries: string[], flags: TestFlags) => {
    if (queries.some(isPath)) return testFiles(queries, flags);
    if (flags.watch) refuse('--watch needs a folder or a file to watch.');
    const gpus = dawnGpus(flags);
    const gpu = await chooseGpu(flags, gpus.standard);
    const adapter = gpu?.adapter ?? referenceAdapter(flags.subgroupSize);
    const cases = selectedCases(queries, flags, adapter);
    const recording = new Recording(queries.join(' ') || 'catalog', adapter, flags, {
      options: { shard: flags.shard },
      planned: cases.length,
    });
    const linesOn = commentaryOn(cases);
    const finished: JunitCase[] = [];

    const batches = gpu ? runCases(gpus, cases) : runCasesOnReference(cases, referenceOptionsOf(flags));
    let start = performance.now();
    for await (const results of batches) {
      const seconds = (performance.now() - start) / 1000 / results.length;
      start = performance.now();
      recording.add(results);
      for (const result of results) {
        for (const line of linesOn(result, finished.length)) recording.say(line);
        const { id, verdict, summary, problems } = result;
        finished.push({ id, verdict, summary, problems, seconds });
      }
    }
    if (flags.junit) await writeWhole(flags.junit, junitXml(recording.header.title, finished));
    await recording.finish();
  });

/** What to print for each result, in turn. The passes of a family, which can be hundreds, share one line. */
function commentaryOn(cases: CatalogCase[]): (result: CaseResult, position: number) => string[] {
  let passed = 0;
  return (result, position) => {
    const { family } = cases[position];
    if (family === undefined || cases.length === 1) return caseLines(result, cases.length === 1);
    const lines = result.verdict === 'pass' ? [] : caseLines(result, false);
    if (result.verdict === 'pass') passed++;
    if (passed === 0 || cases.at(position + 1)?.family === family) return lines;
    const summary = `${plural(passed, 'case')}: ${family}`;
    passed = 0;
    return [...lines, caseLine({ id: result.id.split('/')[0], verdict: 'pass', summary })];
  };
}

function caseLines(result: CaseResult, inDetail: boolean): string[] {
  const { verdict, summary, problems, kernel } = result;
  const shown = problems.filter(
    ({ message }) => (inDetail || verdict !== 'pass') && !summary.includes(message),
  );
  return [
    caseLine(result),
    ...measurementLines(result, inDetail),
    ...shown.map((problem) => problemText(problem, kernel.sources)),
  ];
}

// The whole arithmetic sweep, beside a pipeline and a wait for each of its configurations.
import { selectCases } from '@core/catalog/catalog';
import { type CatalogCase, parseCaseId } from '@core/catalog/suite';
import { runCases } from '@core/run/catalog/run-catalog';
import { formatBytes, plural } from '@core/wording';
import { gpu, gpus } from './device';
import { demand, type Row, secondsOf } from './measure';

const SAMPLED_CONFIGURATIONS = 32;
const [MOST_SECONDS, MOST_BYTES] = [8, 1e9];

async function runAll(cases: CatalogCase[]): Promise<void> {
  for await (const results of runCases(gpus, cases))
    for (const { id, verdict, summary } of results) demand(verdict === 'pass', `${id}: ${summary}`);
}

/** With a source that no cache has seen, Lanescope's or the driver's. */
function withOwnPipeline(cases: CatalogCase[]): CatalogCase[] {
  const unseen = `if check.items == ${2000 + Math.floor(Math.random() * 2 ** 30)} { store_result(me, load_item(me)); }`;
  return cases.map((entry) => ({
    ...entry,
    kernel() {
      const kernel = entry.kernel();
      const main = kernel.sources[kernel.file].replace(/fn main\(.*{/, `$& ${unseen}`);
      return { ...kernel, sources: { ...kernel.sources, [kernel.file]: main } };
    },
  }));
}

export default async function* (): AsyncGenerator<Row> {
  const cases = selectCases(['arithmetic/*type=u32'], { full: !gpu.adapter.software, adapter: gpu.adapter });
  const seconds = await secondsOf(() => runAll(cases));
  const bytes = 1024 * process.resourceUsage().maxRSS;

  const configurations = new Map<string, CatalogCase[]>();
  for (const entry of cases) {
    const { test, parameters } = parseCaseId(entry.id);
    const key = [test, parameters.subgroup, parameters.size, parameters.items].join();
    configurations.set(key, [...(configurations.get(key) ?? []), entry]);
  }
  const stride = Math.ceil(configurations.size / SAMPLED_CONFIGURATIONS);
  const sample = [...configurations.values()].filter((_, index) => index % stride === 0);
  const sampled = await secondsOf(async () => {
    for (const configuration of sample) await runAll(withOwnPipeline(configuration));
  });
  const plain = (sampled * configurations.size) / sample.length;

  const what = `The sweep of ${plural(cases.length, 'check')}`;
  const measured = `${seconds.toFixed(1)} s`;
  yield {
    what,
    measured,
    baseline: `${plain.toFixed(0)} s for ${plural(configurations.size, 'pipeline')}`,
    ratio: plain / seconds,
    goal: { least: 10 },
  };
  yield { what, measured, baseline: `${MOST_SECONDS} s`, ratio: seconds / MOST_SECONDS, goal: { most: 1 } };
  yield {
    what: 'Its peak of memory',
    measured: formatBytes(bytes),
    baseline: '1 GB',
    ratio: bytes / MOST_BYTES,
    goal: { most: 1 },
  };
}

// How much of a litmus kernel's own rate survives clearing and classifying, and what tuning its stress gains.
import { formatRate } from '@core/run/describe-timing';
import { gpu, runChecked } from './device';
import { demand, type Row } from './measure';

export default async function* (): AsyncGenerator<Row> {
  const iterations = gpu.adapter.software ? 10 : 20_000;
  const { litmus } = await runChecked(
    `litmus/message-passing?scope=across&memory=storage&iterations=${iterations}`,
  );
  const { instancesPerSecond = NaN, kernelInstancesPerSecond = NaN } = litmus ?? {};
  yield {
    what: 'Message passing by the clock, instances a second',
    measured: formatRate(instancesPerSecond),
    baseline: `${formatRate(kernelInstancesPerSecond)} by timestamps`,
    ratio: instancesPerSecond / kernelInstancesPerSecond,
    goal: { least: 0.5 },
  };

  // A software adapter shows next to no weak outcome, so there is nothing to tune.
  for (const shape of gpu.adapter.software ? [] : ['message-passing', 'store-buffer']) {
    const { tuning } =
      (await runChecked(`litmus/${shape}?scope=across&memory=storage&iterations=1000&stress=tuned`)).litmus ??
      {};
    demand(tuning, `${shape} was not tuned`);
    const [plain, best] = [0, tuning.best].map((trial) => tuning.trials[trial].sightingsPerSecond);
    yield {
      what: `Weak outcomes a second of ${shape}, tuned`,
      measured: formatRate(best),
      baseline: `${formatRate(plain)} without stress`,
      ratio: best / plain,
      goal: { least: 5 },
    };
  }
}

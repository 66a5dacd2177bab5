import { expect, it } from 'vitest';
import { Forecast } from '@core/judge/forecast';
import { kernelOf, planOf, range } from '../support/kernels';

const SOURCE = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) { out[id.x] = 1; }`;

/** The forecast at each tenth of a second, for a run that has `doneAt` workgroups done by then. */
function forecasts(setup: object, seconds: number, doneAt: (seconds: number) => number) {
  const forecast = new Forecast(planOf(kernelOf(SOURCE, setup)));
  return range(10 * seconds, (tenth) => forecast.secondsInAll(Math.floor(doneAt(tenth / 10)), tenth / 10));
}

it('foresees the length of a steady run within two seconds', () =>
  expect(forecasts({ dispatch: 60_000 }, 2, (seconds) => 1000 * seconds).at(-1)).toBeCloseTo(60, 0));

it('does not take a slow start for the pace', () => {
  const doneAt = (seconds: number) => (seconds < 1 ? 50 * seconds : 50 + 1000 * (seconds - 1));
  expect(Math.max(...forecasts({ dispatch: 9050 }, 10, doneAt))).toBeLessThan(13);
});

it('does not price the many workgroups of a light pass like the few of a heavy one', () => {
  const setup = { passes: [{ dispatch: 100 }, { dispatch: 60_000 }] };
  const doneAt = (seconds: number) => (seconds < 5 ? 20 * seconds : 100 + 20_000 * (seconds - 5));
  expect(Math.max(...forecasts(setup, 8, doneAt))).toBeLessThan(8.1);
});

it('counts every round once it has seen one', () => {
  const setup = { repeat: 100, passes: [{ dispatch: 100 }, { dispatch: 400 }] };
  expect(forecasts(setup, 4, (seconds) => 500 * seconds).at(-1)).toBeCloseTo(100, 0);
});

// `lanescope test`, from start to exit.
import { isBad, totalOf } from '@core/verdict';
import { plural } from '@core/wording';
import { lanescope } from './command';
import { demand, type Row } from './measure';

const MOST_SECONDS = 15;

export default function* (): Generator<Row> {
  const { verdict, counts, adapter, seconds } = lanescope(['test']);
  demand(!isBad(verdict), 'the catalog');
  yield {
    what: `The catalog's ${plural(totalOf(counts), 'case')} on ${adapter.name}`,
    measured: `${seconds.toFixed(1)} s`,
    baseline: `${MOST_SECONDS} s`,
    ratio: seconds / MOST_SECONDS,
    goal: adapter.software ? undefined : { most: 1 },
  };
}

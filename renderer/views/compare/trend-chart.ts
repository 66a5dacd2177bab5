import type { ChartConfiguration, ChartDataset } from 'chart.js';
import { workOf } from '@core/history/baseline';
import { describeMeasure } from '@core/history/comparison/times';
import type { TrendPoint } from '@core/history/history';
import { type TrendRow, trendRowsOf, WORK_LABELS } from '@core/history/trend';
import { isBad, VERDICTS } from '@core/verdict';
import { formatDuration } from '@core/wording';
import type { Palette } from '../../styles/theme';
import { LEGEND, lineStyle } from '../charts/series';
import { formatMoment } from '../moment';

/** The axis turns logarithmic where the slowest run took this many times as long as the fastest. */
const WIDE_RANGE = 30;

/** Draws a line of times for each adapter and kind of run, over a strip of verdicts. */
export function trendChart(points: TrendPoint[], palette: Palette): ChartConfiguration<'line'> {
  const timeOf = ({ verdict, measure }: TrendPoint): number | null =>
    isBad(verdict) ? null : (measure?.nanoseconds ?? null);
  const times = points.flatMap((point) => timeOf(point) ?? []);
  const isWide = Math.min(...times) > 0 && Math.max(...times) > WIDE_RANGE * Math.min(...times);
  const timed = points.filter((point) => timeOf(point) !== null);
  const lineOf = (point: TrendPoint): string => `${point.device} ${workOf(point)}`;
  const names = new Map(
    timed.map((point) => [lineOf(point), `${point.adapter}, ${WORK_LABELS[workOf(point)]}`]),
  );
  const rows = trendRowsOf(points);
  const verdicts = VERDICTS.filter((verdict) =>
    points.some((point) => point.verdict === verdict),
  ).toReversed();
  const colours = points.map(
    ({ verdict, isStandIn }) => palette[isStandIn && !isBad(verdict) ? 'skip' : verdict],
  );

  const lines = Array.from(names, ([line, label], index): ChartDataset<'line'> => ({
    ...lineStyle(index, palette),
    yAxisID: 'y',
    label,
    data: points.map((point) => (lineOf(point) === line ? timeOf(point) : null)),
    spanGaps: true,
  }));
  const strip: ChartDataset<'line'> = {
    yAxisID: 'verdict',
    data: points.map(({ verdict }) => verdicts.indexOf(verdict)),
    showLine: false,
    pointStyle: 'rect',
    pointRadius: 5,
    // A rerun says nothing of the files, so its square is hollow.
    backgroundColor: colours.map((colour, index) => (points[index].isRerun ? 'transparent' : colour)),
    borderColor: colours,
  };
  return {
    type: 'line',
    data: { labels: points.map(({ createdAt }) => formatMoment(createdAt)), datasets: [...lines, strip] },
    options: {
      plugins: {
        legend: { labels: { ...LEGEND.labels, filter: ({ datasetIndex }) => datasetIndex !== lines.length } },
        tooltip: { callbacks: { label: ({ dataIndex }) => describePoint(rows[dataIndex]) } },
      },
      scales: {
        x: { offset: true, grid: { display: false }, ticks: { maxRotation: 0, maxTicksLimit: 8 } },
        verdict: {
          type: 'linear',
          stack: 'trend',
          stackWeight: verdicts.length + 1,
          grid: { display: false },
          weight: -1,
          min: -1,
          max: verdicts.length,
          ticks: { stepSize: 1, autoSkip: false, callback: (value) => verdicts[Number(value)] },
        },
        y: {
          type: isWide ? 'logarithmic' : 'linear',
          display: lines.length > 0,
          stack: 'trend',
          stackWeight: lines.length > 0 ? 12 : 0.01,
          beginAtZero: !isWide,
          ticks: { maxTicksLimit: 7, callback: (value) => formatDuration(Number(value)) },
        },
      },
    },
  };
}

function describePoint({ verdict, work, measure, adapter, isRerun }: TrendRow): string {
  return [verdict, work, measure && describeMeasure(measure), adapter, isRerun && 'rerun']
    .filter(Boolean)
    .join(', ');
}

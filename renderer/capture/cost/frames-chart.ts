import type { ChartConfiguration } from 'chart.js';
import { describeTime, type FrameCost } from '@core/present/cost';
import { formatBytes, formatDuration } from '@core/wording';
import type { Palette } from '../../styles/theme';

const MOST_BARS = 300;

/** Of more frames than bars, each bar is the slowest of its neighbours, so that no spike is averaged away. */
export function framesChart(
  all: FrameCost[],
  palette: Palette,
  onChoose: (frame: FrameCost) => void,
): ChartConfiguration<'bar'> {
  const share = Math.ceil(all.length / MOST_BARS);
  const frames = Array.from({ length: Math.ceil(all.length / share) }, (_, bar) =>
    all
      .slice(bar * share, (bar + 1) * share)
      .reduce((slowest, frame) => (frame.nanoseconds > slowest.nanoseconds ? frame : slowest)),
  );
  const describe = ({ uploaded, readBack, ...time }: FrameCost): string =>
    `${describeTime(time)}, ${formatBytes(uploaded)} uploaded, ${formatBytes(readBack)} read back`;
  return {
    type: 'bar',
    data: {
      labels: frames.map(({ name }) => name),
      datasets: [{ data: frames.map(({ nanoseconds }) => nanoseconds), backgroundColor: palette.accent }],
    },
    options: {
      interaction: { mode: 'index', intersect: false },
      onClick: (_, bars) => bars.slice(0, 1).forEach(({ index }) => onChoose(frames[index])),
      plugins: {
        legend: { display: false },
        tooltip: { callbacks: { label: ({ dataIndex }) => describe(frames[dataIndex]) } },
      },
      scales: {
        x: { grid: { display: false }, ticks: { maxTicksLimit: 6, maxRotation: 0 } },
        y: {
          beginAtZero: true,
          ticks: { maxTicksLimit: 4, callback: (value) => formatDuration(Number(value)) },
        },
      },
    },
  };
}

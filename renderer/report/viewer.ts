// The script of an exported report. It puts a view in each slot as that comes into sight.
import { createApp } from 'vue';
import { unpackPayload } from '@core/run/payload';
import '../styles/theme.css';
import './report.css';
import ReportedCase from './ReportedCase.vue';
import ReportedRun from './ReportedRun.vue';

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) fill(target as HTMLElement);
});

function fill(slot: HTMLElement): void {
  const { view, payload = '' } = slot.dataset;
  observer.unobserve(slot);
  const app =
    view === 'run'
      ? createApp(ReportedRun, unpackPayload<'run'>(payload))
      : createApp(ReportedCase, unpackPayload<'case'>(payload));
  app.mount(slot);
}

document.documentElement.classList.add('has-views');
for (const slot of document.querySelectorAll('[data-view]')) observer.observe(slot);

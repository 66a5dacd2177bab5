// This script runs in an exported report, and mounts each view as it scrolls into sight.
import { type Component, createApp } from 'vue';
import { type Payloads, unpackPayload } from '@core/history/payload';
import '../styles/theme.css';
import PairViews from '../views/compare/PairViews.vue';
import './report.css';
import ReportedCase from './ReportedCase.vue';
import ReportedOverview from './ReportedOverview.vue';
import ReportedTrend from './ReportedTrend.vue';

const VIEWS: Record<keyof Payloads, Component> = {
  case: ReportedCase,
  pair: PairViews,
  overview: ReportedOverview,
  matrix: ReportedOverview,
  trend: ReportedTrend,
};

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) fill(target as HTMLElement);
});

function fill(slot: HTMLElement): void {
  const { view, payload = '' } = slot.dataset;
  observer.unobserve(slot);
  createApp(VIEWS[view as keyof Payloads], { ...unpackPayload(payload) }).mount(slot);
}

function openTarget(): void {
  document.querySelector('details:target')?.setAttribute('open', '');
}

document.documentElement.classList.add('has-views');
for (const slot of document.querySelectorAll('[data-view]')) observer.observe(slot);
addEventListener('hashchange', openTarget);
addEventListener('load', openTarget);

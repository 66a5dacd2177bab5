// The capture that is under way.
import { defineStore } from 'pinia';
import { computed, reactive, shallowRef, watch } from 'vue';
import type { Run } from '@core/history/history';
import type { Problem } from '@core/problem';
import type { CaptureStatus } from '@main/api/capture-calls';
import type { ArgumentOf } from '@main/api/contract';
import { call } from '../host/api';
import { coalesce } from '../state/coalesce';
import { useHistory } from '../state/history';
import { useSession } from '../state/session';
import { abandonReplay, replayCalls } from './replay/calls';

/** What Go to Producer or First NaN found. It is shown under the bar of the dispatch `number`. */
export interface Answer {
  run: string;
  number: number;
  message: string;
  /** The input whose producer is the next thing to look for. */
  input?: Problem['cell'];
  /** Goes on with a search that stopped early. */
  searchFurther?: () => Promise<void>;
}

export const useCaptures = defineStore('captures', () => {
  const history = useHistory();
  const { preferences } = useSession();
  /** What the user has typed, in this launch or an earlier one. No run and no import ever fills it. */
  const form = reactive<ArgumentOf<'startCapture'>>({
    text: '',
    folder: '',
    browser: '',
    reload: false,
    only: '',
    isPaused: false,
    ...preferences.capture,
  });
  let isStarting = false;
  const status = shallowRef<CaptureStatus>();
  /** The run of `status`, as far as it has been read. */
  const latest = shallowRef<Run>();
  const isUnderWay = computed(() => status.value !== undefined && status.value.phase !== 'ended');
  const answer = shallowRef<Answer>();

  const reread = coalesce(async () => {
    const id = status.value?.run;
    const run =
      id === undefined || history.deleted.includes(id) ? undefined : await call('readRun', { run: id });
    if (id === status.value?.run) latest.value = run;
  });

  watch(
    () => history.deleted,
    (ids) => latest.value && ids.includes(latest.value.id) && (latest.value = undefined),
  );

  async function update(news: CaptureStatus | undefined): Promise<void> {
    const was = status.value;
    status.value = news;
    const hasChanged = (...fields: (keyof CaptureStatus)[]): boolean =>
      fields.some((field) => was?.[field] !== news?.[field]);
    if (news?.wantsReplay && !was?.wantsReplay) void replayCalls();
    if (news?.phase === 'ended') abandonReplay();
    if (hasChanged('run', 'phase') || news?.dropped) history.noteChange(news?.dropped);
    if (hasChanged('run', 'phase', 'stored', 'submitted')) await reread();
  }

  /** A capture goes on while its window is reloaded, so the window asks the host about it. */
  async function recall(): Promise<void> {
    const found = await call('captureStatus');
    if (found && found.phase !== 'ended') await update(found);
  }

  async function start(): Promise<void> {
    if (isStarting || isUnderWay.value) return;
    isStarting = true;
    const typed = { ...form };
    const { memorable } = await call('startCapture', typed).finally(() => (isStarting = false));
    preferences.capture = { text: memorable, folder: typed.folder };
  }

  function steer(action: ArgumentOf<'steerCapture'>['action']): Promise<void> {
    return call('steerCapture', { action });
  }

  return { form, status, latest, isUnderWay, answer, update, recall, start, steer };
});

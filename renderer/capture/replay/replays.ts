// Replays the capture on show, with the shaders that have been edited in its tabs.
import { proxy } from 'comlink';
import { defineStore } from 'pinia';
import { computed } from 'vue';
import type { Edit, ReplayBatch } from '@core/surface/window';
import { messageOf } from '@core/problem';
import { call } from '../../host/api';
import { useOverview } from '../../state/overview';
import { useRunner } from '../../state/runner';
import { engines, useSession } from '../../state/session';
import type { Tab } from '../../state/tab';
import { useTabs } from '../../state/tabs';
import { readerOf } from '../capture-reader';
import { useCaptures } from '../captures';
import { captureOf, useRecording } from '../recording';
import { loopLimitOf } from './loop-limit';
import { unusedSetupsOf } from './unused-setups';

export const useReplays = defineStore('replays', () => {
  const captures = useCaptures();
  const recording = useRecording();
  const runner = useRunner();
  const tabs = useTabs();

  const own = computed(() => tabs.all.filter((tab) => captureOf(tab) === recording.run?.id));
  const edited = computed((): (Edit & { tab: Tab })[] =>
    own.value
      .filter((tab) => tab.files[tab.file].isEdited)
      .map((tab) => ({
        tab,
        kernel: tab.caseId.replace(/^#\d+ /, ''),
        file: tab.file,
        code: tab.files[tab.file].text,
      })),
  );
  const byKernel = computed(() => new Map(edited.value.map((edit) => [edit.kernel, edit])));
  const edits = computed(() => [...byKernel.value.values()]);

  const obstacle = computed(() => {
    if (recording.log.events.length === 0) return 'This capture has no events to replay.';
    for (const { kernel, code, tab } of edited.value) {
      const other = byKernel.value.get(kernel)!;
      if (other.code === code) continue;
      const both =
        tab.caseId === other.tab.caseId
          ? `Two tabs of ${tab.caseId}`
          : `${tab.caseId} and ${other.tab.caseId}`;
      return `${both} have different edits of one kernel. Close one of them.`;
    }
    return useSession().whyNoAdapter ?? (captures.isUnderWay ? 'A capture is under way.' : undefined);
  });

  /** The replay's run starts with its first batch, so an edit that does not compile leaves nothing in History. */
  async function replay(): Promise<void> {
    const { run, log } = recording;
    if (!run?.capture || obstacle.value) return;
    const options = {
      capture: run.capture,
      filter: {},
      loopLimit: await loopLimitOf(run.id),
      edits: edits.value.map(({ kernel, file, code }) => ({ kernel, file, code })),
    };
    const unusedSetups = unusedSetupsOf(own.value);
    let hasStarted = false;
    const feed = proxy(async (batch: ReplayBatch) => {
      if (!hasStarted) {
        await call('startReplay', { run: run.id, unusedSetups });
        hasStarted = true;
        useOverview().showCapture();
      }
      return call('feedReplay', batch);
    });
    await runner.occupy({ title: 'replay', total: 1 }, async () => {
      try {
        await call(
          'endReplay',
          await engines.running.use((engine) => engine.replay(log, readerOf(run.id), options, feed)),
        );
      } catch (error) {
        if (!hasStarted) throw error;
        await call('endReplay', { failure: `The replay stopped. ${messageOf(error)}`.trim(), caveats: [] });
      }
    });
  }

  return { edits, obstacle, replay };
});

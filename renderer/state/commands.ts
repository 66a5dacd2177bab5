// What each command of the menus, the keys and the palette does.
import { createEventHook, type EventHook } from '@vueuse/core';
import { nextTick } from 'vue';
import { DEFAULT_ATTEMPTS } from '@core/record/request';
import { type CommandDescription, type CommandId, COMMANDS } from '@main/api/commands';
import type { Preferences } from '@main/api/workspace-state';
import { useTimeline } from '../capture/timeline/timeline';
import { runToNonFinite, step, toggleBreakpoint, traceWriter } from './debugging';
import { editFocused } from '../editor/edit-focused';
import { isDark } from '../styles/theme';
import { check } from './check';
import { useCatalog } from './catalog';
import { useFolders } from './folders';
import { keepExpected } from './keep-expected';
import { chooseAndOpen, openScratch } from './open-files';
import { useOverview } from './overview';
import { pressedKey } from './pressed-key';
import { usePrompts } from './prompts';
import { chooseAndImport, saveShownReport } from './run-files';
import { runTo, traceOrContinue } from './run-to';
import { useRunner } from './runner';
import { close, save, saveAs } from './save-files';
import { useSession } from './session';
import type { Tab } from './tab';
import { testOf } from './tab-test';
import { useTabs } from './tabs';

/** The output view handles this, since only it knows which buffer is shown. */
export const mismatchSought: EventHook<1 | -1> = createEventHook();

const onTab = (action: (tab: Tab) => unknown) => (): unknown => {
  const { active } = useTabs();
  return active && action(active);
};

async function showSidebar(panel: Preferences['sidebar'] | 'timeline'): Promise<void> {
  useTimeline().isAlone = panel === 'timeline';
  if (panel !== 'timeline') useSession().preferences.sidebar = panel;
  await nextTick();
  document.querySelector<HTMLElement>('nav [role=tree]')?.focus();
}

const ACTIONS: Record<CommandId, () => unknown> = {
  newKernel: () => openScratch(),
  open: chooseAndOpen,
  openFolder: () => useFolders().chooseAndOpen(),
  capture: () => useOverview().showCapture(),
  save: onTab(save),
  saveAs: onTab(saveAs),
  exportReport: saveShownReport,
  importRuns: chooseAndImport,
  showTrend: onTab(async (tab) => useOverview().showTrend(await testOf(tab), tab.path)),
  closeTab: onTab(close),
  undo: () => editFocused('undo'),
  redo: () => editFocused('redo'),
  selectAll: () => editFocused('selectAll'),
  run() {
    const { active } = useTabs();
    const catalog = useCatalog();
    const { subject } = useOverview();
    const part = subject?.kind === 'part' && subject.part;
    return active ? catalog.runTab(active) : part && catalog.run(part.title, part.cases);
  },
  check: onTab(check),
  benchmark: onTab((tab) => useRunner().run(tab, { on: 'gpu', isBenchmark: true })),
  profile: onTab((tab) => useRunner().run(tab, { task: 'profile' })),
  repeat: onTab((tab) => useRunner().run(tab, { task: 'repeat', on: 'gpu', attempts: DEFAULT_ATTEMPTS })),
  keepExpected: onTab(keepExpected),
  trace: onTab(traceOrContinue),
  continueBack: onTab((tab) => runTo(tab, tab.breakpoints, -1, 'a breakpoint')),
  traceWriter: onTab(traceWriter),
  stepOver: onTab((tab) => step(tab, 'over', 1)),
  stepInto: onTab((tab) => step(tab, 'into', 1)),
  stepOut: onTab((tab) => step(tab, 'out', 1)),
  stepOverBack: onTab((tab) => step(tab, 'over', -1)),
  stepIntoBack: onTab((tab) => step(tab, 'into', -1)),
  stepOutBack: onTab((tab) => step(tab, 'out', -1)),
  runToCursor: onTab((tab) => runTo(tab, [tab.caret], 1, 'that line')),
  runToNaN: onTab(runToNonFinite),
  toggleBreakpoint: onTab((tab) => toggleBreakpoint(tab, tab.caret)),
  stopTracing: onTab((tab) => tab.debug.stop()),
  cancel: () => useRunner().cancel(),
  toggleRerun: () => (useSession().preferences.rerunOnEdit = !useSession().preferences.rerunOnEdit),
  nextMismatch: () => mismatchSought.trigger(1),
  previousMismatch: () => mismatchSought.trigger(-1),
  showCatalog: () => showSidebar('catalog'),
  showFiles: () => showSidebar('files'),
  showHistory: () => showSidebar('history'),
  showTimeline: () => showSidebar('timeline'),
  toggleSetup: onTab((tab) => (tab.shown = tab.shown === tab.setupFile ? tab.file : tab.setupFile)),
  nextTab: () => useTabs().step(1),
  previousTab: () => useTabs().step(-1),
  switchTheme: () => (useSession().preferences.theme = isDark.value ? 'light' : 'dark'),
  async palette() {
    const chosen = await usePrompts().show({ kind: 'palette' });
    if (chosen) await perform(chosen as CommandId);
  },
};

export async function perform(command: CommandId): Promise<void> {
  usePrompts().withdraw('action');
  await ACTIONS[command]();
}

const editsText = (command: CommandId): boolean => 'editsText' in COMMANDS[command];

/** Performs a command from a key or the menu. An open dialog must be answered first. */
export async function request(command: CommandId): Promise<void> {
  if (!usePrompts().prompt || editsText(command)) await perform(command);
}

const isMac = navigator.userAgent.includes('Mac');

export function keysOf(command: CommandId): string | undefined {
  const { keys }: CommandDescription = COMMANDS[command];
  return keys?.replace('CmdOrCtrl', isMac ? 'Cmd' : 'Ctrl');
}

/** Gives a tooltip, such as `Run (Ctrl+Enter)`. */
export function labelOf(command: CommandId): string {
  return [COMMANDS[command].label, keysOf(command)?.replace(/.+/, '($&)')].filter(Boolean).join(' ');
}

export function commandFor(event: KeyboardEvent): CommandId | undefined {
  const modifiers = { Cmd: event.metaKey, Ctrl: event.ctrlKey, Alt: event.altKey, Shift: event.shiftKey };
  const held = Object.entries(modifiers).flatMap(([name, isHeld]) => (isHeld ? [name] : []));
  const pressed = [...held, pressedKey(event)].join('+').toLowerCase();
  return (Object.keys(COMMANDS) as CommandId[]).find(
    (command) => !editsText(command) && keysOf(command)?.toLowerCase() === pressed,
  );
}

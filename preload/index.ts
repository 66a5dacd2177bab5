import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS } from '@main/api/channels';
import type { AppEvent, Bridge } from '@main/api/contract';

const bridge: Bridge = {
  call: (name, argument) => ipcRenderer.invoke(CHANNELS.call, name, argument),
  listen: (listener) => void ipcRenderer.on(CHANNELS.event, (_, event: AppEvent) => listener(event)),
  // Only a file that the user really dropped has a path, so the page cannot name one of its own.
  openDropped: (file) => ipcRenderer.send(CHANNELS.dropped, webUtils.getPathForFile(file)),
};

contextBridge.exposeInMainWorld('lanescope', bridge);

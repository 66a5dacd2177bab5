// Runs Electron as the browser of a capture: a process of its own with one bare window, which the capture drives.
// It has no API, no preload and no scheme of Lanescope's, and its profile is the one that the capture made.
import { app, BrowserWindow, session } from 'electron';
import { isLoopback } from '../machine/loopback';

export function hostCapturedPage(isShown: boolean): void {
  // Electron would warn in the page's own console of what an app should not load, such as a page with no CSP.
  process.env.ELECTRON_DISABLE_SECURITY_WARNINGS = 'true';
  app.setPath('userData', app.commandLine.getSwitchValue('user-data-dir'));
  app.on('window-all-closed', () => app.quit());
  // A development server signs its own certificate.
  app.on('certificate-error', (event, _contents, url, _error, _certificate, answer) => {
    event.preventDefault();
    answer(isLoopback(new URL(url).hostname));
  });
  app.disableDomainBlockingFor3DAPIs();
  void app.whenReady().then(() => {
    const { defaultSession } = session;
    defaultSession.setPermissionRequestHandler((_, permission, answer) =>
      answer(permission === 'fullscreen' || permission === 'pointerLock'),
    );
    defaultSession.setPermissionCheckHandler(() => false);
    defaultSession.on('will-download', (event) => event.preventDefault());
    const window = new BrowserWindow({
      width: 1200,
      height: 800,
      show: isShown,
      autoHideMenuBar: true,
      webPreferences: {
        sandbox: true,
        backgroundThrottling: false,
        // A window that is never shown gets no animation frames unless it is drawn off screen.
        offscreen: !isShown,
        // Without a display, a native dialog crashes Electron.
        disableDialogs: !isShown,
      },
    });
    void window.loadURL('about:blank');
  });
}

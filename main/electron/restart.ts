import { spawn } from 'node:child_process';
import { app } from 'electron';
import { isInside } from '../files/disk';

/** Quits, and starts again with these arguments. */
export function restart(args: string[]): void {
  const { APPIMAGE, APPDIR } = process.env;
  // The variables may be inherited from an editor that is an AppImage itself.
  if (APPIMAGE && APPDIR && isInside(APPDIR, process.execPath)) {
    // Electron's own relauncher would run from the image, which is unmounted as this process ends.
    app.once('quit', () => {
      app.releaseSingleInstanceLock();
      spawn(APPIMAGE, args, { detached: true, stdio: 'ignore' }).unref();
    });
  } else app.relaunch({ args });
  app.quit();
}

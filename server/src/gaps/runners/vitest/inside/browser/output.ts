// Keeps what browser mode shows and saves off the user's screen and out of the project.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { intercept, isObject } from '../../../../probe/core/intercept';
import type { Project } from '../main-api';
import type { BrowserServer } from './api';

export function divertOutput({ config, vite }: Project, folder: string): void {
  const { browser } = config;
  if (!browser?.enabled) return;
  Object.assign(browser, { headless: true, ui: false, screenshotFailures: false });
  if (browser.trace) browser.trace = { mode: 'off' };
  if (browser.traceView) Object.assign(browser.traceView, { enabled: false, mode: 'off' });
  // A screenshot that differs from its reference is saved among the attachments.
  delete browser.expect?.toMatchScreenshot?.resolveDiffPath;
  config.attachmentsDir = folder;
  // A project of vitest 2 has no `vite`, and does not check where it writes.
  vite?.config.server.fs.allow.push(folder.replaceAll(path.sep, '/'));
}

/** A test that names the path of its screenshot may read it back, so that one is a write like any other. */
export function divertScreenshots(browser: BrowserServer, folder: string): void {
  browser.vite.config.server.fs.allow.push(folder.replaceAll(path.sep, '/'));
  onTester(browser, (_, functions) =>
    intercept(functions, 'triggerCommand', (proceed, [, command, , payload]) => {
      const options: unknown = command === '__vitest_screenshot' && Object(payload)[1];
      if (isObject(options)) options.path ||= path.join(folder, `${randomUUID()}.png`);
      return proceed();
    }),
  );
}

/** Calls back for each frame that connects to run tests, with the functions that it can call in this process. */
export function onTester(
  { state }: BrowserServer,
  listen: (connectionId: string, functions: Record<string, unknown>) => void,
): void {
  intercept(state.testers, 'set', (proceed, [id, tester]) => {
    const functions: unknown = Object(tester).$functions;
    if (isObject(functions)) listen(String(id), functions);
    return proceed();
  });
}

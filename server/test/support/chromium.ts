import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

export const NO_CHROMIUM = 'There is no chromium on PATH. Install it, or set CHROMIUM_PATH.';

export const CHROMIUM =
  process.env.CHROMIUM_PATH ??
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.join(folder, 'chromium'))
    .find((file) => existsSync(file));

/** Headless, and with no way out to the network. */
export function launchChromium() {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

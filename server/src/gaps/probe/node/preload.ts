// Loaded through NODE_OPTIONS into every Node process and thread below a runner.
import { existsSync, readFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread, workerData } from 'node:worker_threads';
import { serveToLoaders } from './modules/commonjs';
import { interceptReads } from './file-reads';
import { Guard } from './guard/guard';
import { watchInputs } from './inputs/input-watch';
import { isObject } from '../core/intercept';
import { openReadLog, setUpReadLog } from './read-log';
import { watchParent, exitWithParent } from './exit-with-parent';
import { isProjectFile } from './paths';
import { preloadVariables } from './preload-variables';
import {
  BARE_VARIABLE,
  EXIT_WITH_PARENT_VARIABLE,
  SETTINGS_VARIABLE,
  SOCKET_VARIABLE,
  type PreloadSettings,
} from '../core/protocol';
import { registerModuleHooks } from './modules/register-hooks';
import { servedText } from './modules/served-text';
import { Switchboard } from '../core/switchboard';

const isLeader = process.env[EXIT_WITH_PARENT_VARIABLE] !== undefined;

/**
 * In a test worker that the runner starts: the globals before a test environment such as jsdom has added its own.
 * Listing them loads Node's `fetch`, which no other process should wait for.
 */
export const bareGlobals: PropertyDescriptorMap =
  process.env[SOCKET_VARIABLE] === undefined || isLeader ? {} : Object.getOwnPropertyDescriptors(globalThis);

/** Makes this process see the served text as if it were on disk, and notes what the process does. */
function observe(settingsFile: string, guard: Guard | undefined): void {
  const { root, readLog, served, later }: PreloadSettings = JSON.parse(readFileSync(settingsFile, 'utf8'));
  // Node's own loader thread has no entry script, and must not register hooks in turn.
  const isLoaderThread = !isMainThread && process.argv.length <= 1;
  if (!isLoaderThread)
    registerModuleHooks({ root, served, later, readLog: readLog ?? setUpReadLog(settingsFile) });
  if (readLog === undefined) {
    // In a test worker the served text is instrumented, so it is for loaders alone.
    const textOf = servedText({ root, served, later });
    if (isLoaderThread) interceptReads(textOf);
    else serveToLoaders(textOf);
    // Now, as a `--require` or an `--import` of the project may load its source.
    Switchboard.shared();
    return;
  }
  const note = openReadLog(readLog);
  interceptReads((path) => {
    if (isProjectFile(root, path)) note(path);
    return served[path];
  });
  if (guard) guard.children.variables = preloadVariables(settingsFile);
}

const data: unknown = workerData;
const settingsFile = process.env[SETTINGS_VARIABLE];
delete process.env[EXIT_WITH_PARENT_VARIABLE];

if (isObject(data) && data.watchesParent === true && require.main === module) watchParent();
if (isLeader && isMainThread) exitWithParent(__filename);
if (process.env[BARE_VARIABLE] === undefined) {
  watchInputs();
  const guard = Guard.install();
  // A process that outlives its run finds the settings gone.
  if (settingsFile && existsSync(settingsFile)) observe(settingsFile, guard);
  syncBuiltinESMExports();
}

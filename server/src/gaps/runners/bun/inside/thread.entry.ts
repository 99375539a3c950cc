// The first preload of each thread that bun starts for the tests.
import { syncBuiltinESMExports } from 'node:module';
import { SETTINGS_VARIABLE } from '../../../probe/core/protocol';
import { Guard } from '../../../probe/node/guard/guard';
import { existsSync } from '../../../probe/node/real-fs';
import { guardBun } from './guard-bun';
import { observe } from './serve';

const guard = Guard.install();
if (guard) guardBun(guard);
const settingsFile = process.env[SETTINGS_VARIABLE];
if (settingsFile && existsSync(settingsFile)) {
  const noteLoaded = observe(settingsFile, guard);
  // A thread may be ended at any time, so it cannot wait for its end.
  setTimeout(noteLoaded).unref();
}
syncBuiltinESMExports();

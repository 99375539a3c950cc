import fs from 'node:fs';

// Taken at load. An imported name is looked up at each call, and would find a test's mock or our own interceptor.
export const {
  closeSync,
  constants,
  existsSync,
  ftruncateSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} = fs;
export const realpath = fs.realpathSync.native;

import fs from 'node:fs';

// Taken at load. An imported name is looked up at each call, and would find a test's mock or our own interceptor.
export const {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  writeSync,
} = fs;
export const realpath = fs.realpathSync.native;

/** Does not follow a link. Returns nothing for a path that is missing, too long, below a file or not accessible. */
export function lstatIfPresent(file: string): fs.Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

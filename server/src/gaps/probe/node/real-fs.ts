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
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  writeSync,
} = fs;
export const realpath = fs.realpathSync.native;

/** As text, since a number cannot hold all of Windows' 64 bits, and would be the same for several files. */
export function inodeOf(file: string): string | undefined {
  return lstatIfPresent(file) && lstatSync(file, { bigint: true, throwIfNoEntry: false })?.ino.toString();
}

/** Does not follow a link. Returns nothing for a path that is missing, too long, below a file or not accessible. */
export function lstatIfPresent(file: string): fs.Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

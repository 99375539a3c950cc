// Windows and macOS find a file under any case of its name, and programs pass on the case that they were given.
import fs from 'node:fs';
import path from 'node:path';
import { getOrAdd } from '../get-or-add';
import { unlessThrown } from '../refusal';

const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';

// Taken at load, as this also runs beside tests, which replace them. Only the native function corrects the case.
const realpath = fs.realpathSync.native;
const paths = { ...path };

/** An absolute path as the disk spells it, as far as it exists. Links are not resolved. */
export function spelledAsOnDisk(file: string): string {
  if (!IGNORES_CASE) return file;
  const real = realPathIfPresent(file);
  if (isSameIgnoringCase(real, file)) return real;
  const [folder, name] = [paths.dirname(file), paths.basename(file)];
  if (folder === file) return file.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  return paths.join(
    spelledAsOnDisk(folder),
    isSameIgnoringCase(paths.basename(real), name) ? paths.basename(real) : name,
  );
}

/** The same for many root-relative paths, most of which are right already. It reads each folder once. */
export function allSpelledAsOnDisk(root: string, files: string[]): string[] {
  if (!IGNORES_CASE) return files;
  const listings = new Map<string, Set<string>>();
  const spelledIn = (above: string[], name: string): string[] => {
    const folder = paths.join(root, ...above);
    const names = getOrAdd(listings, folder, () => new Set(unlessThrown(() => fs.readdirSync(folder))));
    return [
      ...above,
      name === '' || names.has(name) ? name : paths.basename(spelledAsOnDisk(paths.join(folder, name))),
    ];
  };
  return files.map((file) => file.split('/').reduce(spelledIn, []).join('/'));
}

/** macOS also ignores whether an accent is composed. */
export function isSameIgnoringCase(a: string, b: string): boolean {
  return a === b || a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

function realPathIfPresent(file: string): string {
  try {
    return realpath(file);
  } catch {
    return '';
  }
}

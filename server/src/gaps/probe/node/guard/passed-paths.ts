// We cannot see what a program or an addon does, so we keep a copy of each path that is passed to it.
import type { Stats } from 'node:fs';
import { isProjectFile, isWithin, paths } from '../paths';
import { inodeOf, lstatIfPresent, readdirSync } from '../real-fs';
import type { GuardedRun } from './guarded-run';

const CODE = /\.(?:[cm]?[jt]s|[jt]sx)$/;
const MAX_BYTES = 64 * 2 ** 20;
const MAX_FILES = 1000;

/** SQLite keeps part of a database in these while it is open. */
const COMPANIONS = ['-wal', '-shm', '-journal'];

export function backUpForProgram(run: GuardedRun, files: string[]): void {
  const { root, footprint } = run.settings;
  for (const file of needingBackUp(run, files)) {
    const stats = lstatIfPresent(file);
    if (!stats) {
      expect(run, file);
      continue;
    }
    notePassedCode(run, file, false);
    // The tests are known to rewrite it, so a change is not an edit by the user.
    const by = footprint?.files[file] === 'file' ? undefined : 'program';
    const isSaved = !isWithin(file, root) && isSmall(file, stats) && run.journal.save(file, by);
    if (!isSaved && stats.isDirectory())
      run.journal.note({ event: 'seen', path: file, inode: inodeOf(file) });
  }
}

/** Returns the file if a copy of it is kept, so that the caller can tell when the addon changes it. */
export function backUpForAddon(run: GuardedRun, given: string): string | undefined {
  const [file] = needingBackUp(run, [given]);
  if (file === undefined || CODE.test(file)) return undefined;
  const stats = lstatIfPresent(file);
  const companions = COMPANIONS.map((ending) => file + ending);
  // Another process has it open, such as a development server, whose own writes must stay.
  if (stats?.isDirectory() || companions.some(lstatIfPresent)) return undefined;
  if (!stats) for (const part of [file, ...companions]) expect(run, part);
  if (!stats || !isSmall(file, stats) || !run.journal.save(file, 'addon')) return undefined;
  if (run.settings.footprint?.files[file] === 'file') run.journal.note({ event: 'changed', path: file });
  return file;
}

/** A mutant is served to Node alone, so the baseline notes which source something else may read from disk. */
export function notePassedCode(run: GuardedRun, file: string, toBundler: boolean): void {
  const { root, footprint } = run.settings;
  if (footprint || run.hasEnded || file === root || !isProjectFile(root, file)) return;
  const stats = lstatIfPresent(file);
  if (stats && (stats.isDirectory() ? !toBundler : CODE.test(file)))
    run.journal.note({ event: 'handed', path: file, toBundler });
}

function needingBackUp(run: GuardedRun, files: string[]): string[] {
  if (run.settings.disposable || run.hasEnded) return [];
  return files.filter((file) => !run.isExempt(file) && !run.journal.owns(file));
}

function expect({ journal }: GuardedRun, file: string): void {
  if (lstatIfPresent(paths.dirname(file))) journal.note({ event: 'expected', path: file });
}

function isSmall(file: string, stats: Stats): boolean {
  if (/[\\/](?:node_modules|\.git)(?:[\\/]|$)|^\/(?:proc|sys|dev)(?:\/|$)/.test(file)) return false;
  const pending = [{ file, stats }];
  let bytes = 0;
  try {
    for (const next of pending) {
      bytes += next.stats.size;
      if (bytes > MAX_BYTES || pending.length > MAX_FILES) return false;
      for (const name of next.stats.isDirectory() ? readdirSync(next.file) : []) {
        const below = paths.join(next.file, name);
        pending.push(...[lstatIfPresent(below) ?? []].flat().map((found) => ({ file: below, stats: found })));
      }
    }
  } catch {
    // We may not read it.
    return false;
  }
  return true;
}

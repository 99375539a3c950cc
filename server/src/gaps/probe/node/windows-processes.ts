// Windows has no process groups, and soon gives the id of a process that has ended to another. When Node ends, so do
// its children, but not those of a shell among them.
import childProcess from 'node:child_process';
import { attempt } from '../core/attempt';
import { paths } from './paths';
import { constants, openSync, readdirSync } from './real-fs';

export const IS_WINDOWS = process.platform === 'win32';

/** Holds the id of TS Oracle's process, by which the first process of a group knows that it is. */
export const PARENT_VARIABLE = 'TS_ORACLE_PARENT';

/** libuv's flag for a file that the system removes once it is closed. */
const O_TEMPORARY = 0x40;

// Taken at load, before the guard or a test replaces them.
const { spawnSync } = childProcess;
/** Not by name, as Windows would look in the current folder first. */
const SYSTEM = IS_WINDOWS ? paths.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32') : '';

/** The program and arguments that end a process with all that it has started. It must still be running. */
export function taskkill(pid: number): [string, string[]] {
  return [paths.join(SYSTEM, 'taskkill.exe'), ['/pid', String(pid), '/t', '/f']];
}

export function endTree(pid: number): void {
  spawnSync(...taskkill(pid), { stdio: 'ignore', windowsHide: true });
}

/** Whether the process with that id runs that program. */
export function runsProgram(pid: number, program: string): boolean {
  const options = { encoding: 'utf8', windowsHide: true } as const;
  const { stdout } = spawnSync(paths.join(SYSTEM, 'tasklist.exe'), ['/fo', 'csv', '/nh'], options);
  const name = paths.basename(program).replace(/\.exe$/i, '');
  return `\n${stdout}`.toLowerCase().includes(`\n"${name.toLowerCase()}.exe","${pid}"`);
}

/** Puts a file beside the journal, which is there for exactly as long as this process runs. */
export function markAsRunning(journal: string): void {
  const file = paths.join(paths.dirname(journal), markerPrefix(journal) + process.pid);
  attempt(() => openSync(file, constants.O_WRONLY | constants.O_CREAT | O_TEMPORARY));
}

/** The Node processes of a run that are still there, whoever has started them. */
export function markedAsRunning(journal: string): number[] {
  const prefix = markerPrefix(journal);
  const names = attempt(() => readdirSync(paths.dirname(journal))) ?? [];
  return names.filter((name) => name.startsWith(prefix)).map((name) => Number(name.slice(prefix.length)));
}

function markerPrefix(journal: string): string {
  return `running-${paths.basename(journal)}-`;
}

// Puts a process id in the names of temporary files, so that another process can remove them after a kill.
import { readFileSync, readlinkSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { codeOf, unlessThrown } from '../refusal';
import { digest } from '../text';

/** `prefix` with the id of this process. */
export function taggedName(prefix: string): string {
  return `${prefix}-${machine()}-${process.pid}`;
}

/** The paths that start with a tagged name whose process has surely ended. */
export async function leftByEnded(prefix: string): Promise<string[]> {
  const [folder, start] = [path.dirname(prefix), `${path.basename(prefix)}-${machine()}-`];
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => name.startsWith(start) && hasEnded(Number.parseInt(name.slice(start.length))))
    .map((name) => path.join(folder, name));
}

/** A process id is valid only on its own machine and in its own pid namespace. */
function machine(): string {
  const namespace = unlessThrown(() => readlinkSync('/proc/self/ns/pid')) ?? '';
  return digest(hostname() + namespace).slice(0, 6);
}

export function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A zombie counts as ended, as in a container often nothing reaps it.
    return /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

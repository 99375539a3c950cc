// Names what a process must clear away, so that another can do that after it was killed.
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

/** An id means nothing on another host, nor in a container or a sandbox that counts its own. */
function machine(): string {
  const namespace = unlessThrown(() => readlinkSync('/proc/self/ns/pid')) ?? '';
  return digest(hostname() + namespace).slice(0, 6);
}

/** Of a process on this machine. */
export function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, often nothing collects the processes whose parent is gone.
    return /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

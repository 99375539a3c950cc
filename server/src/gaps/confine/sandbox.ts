// A bubblewrap sandbox on Linux. It shows the machine's files, and throws away every change to them.
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { glob } from 'tinyglobby';
import { findUp } from '../../files';
import { readTextIfPresent } from '../../text';
import { isWithin, toRealPath } from '../probe/node/paths';
import { lstatIfPresent } from '../probe/node/real-fs';

export interface Sandbox {
  /** The folders that can be changed in it. The rest of the disk is read-only. */
  disposable: string[];
}

/** What `sandbox-entry.ts` is to do inside a sandbox. */
export interface SandboxJob {
  /** Written over the files, so that every program finds them. */
  files: Record<string, string>;
  args: string[];
  /** Where it writes how many attempts to reach a server have failed. */
  countFile: string;
}

export const BUBBLEWRAP = 'bwrap';

/** The sandbox has no network but its own loopback, and its processes end with it. */
const ISOLATION = [
  '--ro-bind / / --dev /dev --proc /proc',
  '--unshare-pid --unshare-net --unshare-ipc --unshare-uts --die-with-parent',
  '--cap-drop CAP_SYS_ADMIN',
].flatMap((words) => words.split(' '));

/** Nothing where the system has no bubblewrap with overlays, or denies it namespaces. */
export async function findSandbox(root: string): Promise<Sandbox | undefined> {
  if (process.platform !== 'linux') return undefined;
  const wanted = [findUp(root, '.git') ?? root, root, homedir(), tmpdir(), '/tmp', '/var/tmp'].flatMap(
    (folder) => (folder !== '/' && lstatIfPresent(folder) ? toRealPath(folder) : []),
  );
  const disposable: string[] = [];
  // An overlay hides what is mounted below it, so a folder on another device needs its own.
  for (const folder of [...new Set(wanted)].toSorted((a, b) => a.length - b.length)) {
    const above = disposable.findLast((other) => isWithin(other, folder));
    const isCovered = above !== undefined && statSync(above).dev === statSync(folder).dev;
    if (!isCovered && (await works(overlays([...disposable, folder])))) disposable.push(folder);
  }
  return disposable.some((folder) => isWithin(folder, root)) ? { disposable } : undefined;
}

/** The arguments of `bwrap` that run Node on a `SandboxJob`. What is written in `kept` is real. */
export async function sandboxArguments(
  { disposable }: Sandbox,
  kept: string[],
  node: string,
  jobFile: string,
): Promise<string[]> {
  // A read-only socket still leads to its server. One below an overlay does not.
  const sockets = (await socketsOfServers()).filter(
    (file) => !disposable.some((other) => isWithin(other, file)),
  );
  return [
    ...ISOLATION,
    ...overlays(disposable),
    ...sockets.flatMap((file) => ['--ro-bind', '/dev/null', file]),
    ...kept.flatMap((folder) => ['--bind', folder, folder]),
    '--',
    node,
    path.join(__dirname, 'sandbox-entry.js'),
    jobFile,
  ];
}

/** Whether output shows a failure that the sandbox may have caused, as the real disk would have taken the change. */
export function mayBeCausedBySandbox(output: string): boolean {
  return /\bE(?:ROFS|XDEV)\b|read-?only (?:file system|database)|cross-device link|^bwrap: /im.test(output);
}

function overlays(folders: string[]): string[] {
  return folders.flatMap((folder) => ['--overlay-src', folder, '--tmp-overlay', folder]);
}

/** Only a success is remembered, as the user may install bubblewrap between two runs. */
const knownToWork = new Set<string>();

async function works(args: string[]): Promise<boolean> {
  const key = args.join('\0');
  if (knownToWork.has(key)) return true;
  return promisify(execFile)(BUBBLEWRAP, [...ISOLATION, ...args, '--', 'true']).then(
    () => Boolean(knownToWork.add(key)),
    () => false,
  );
}

/** The kernel lists those of this network. One that is mounted into a container, as Docker's is, lies in `/run`. */
async function socketsOfServers(): Promise<string[]> {
  const bound = (await readTextIfPresent('/proc/net/unix'))?.match(/(?<= )\/.*/g) ?? [];
  const mounted = (await readTextIfPresent('/proc/self/mounts'))?.match(/(?<=^\S+ )\S+/gm) ?? [];
  const folders = await glob('**', { cwd: '/run', deep: 2, onlyDirectories: true, absolute: true });
  const inRun = await Promise.all(
    ['/run', ...folders].map(async (folder) =>
      (await readdir(folder).catch(() => [])).map((name) => path.join(folder, name)),
    ),
  );
  const sockets = [...bound, ...mounted, ...inRun.flat()].filter((file) => lstatIfPresent(file)?.isSocket());
  return [...new Set(sockets.map(toRealPath))];
}

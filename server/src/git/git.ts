import { execFile, spawn, type ChildProcessByStdio } from 'node:child_process';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { promisify } from 'node:util';
import { findUp, statOf } from '../files';
import { codeOf, messageOf, Refusal } from '../refusal';
import { decodeText } from '../text';

/** This and the environment keep git from starting a watcher, fetching, or refreshing the index. */
const READ_ONLY = ['-c', 'core.fsmonitor=false'];

/** Returns git's output. If git fails, it throws a `Refusal` with git's message. */
export async function git(cwd: string, ...args: string[]): Promise<string> {
  try {
    const options = { ...optionsIn(cwd), encoding: 'buffer', maxBuffer: Infinity } as const;
    const { stdout } = await promisify(execFile)('git', [...READ_ONLY, ...args], options);
    return decodeText(stdout);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && existsSync(cwd))
      throw new Refusal('Git is not installed.', 'Install it, and put it on PATH.');
    const said =
      /^(?:fatal|error): (.*?)\.?$/m.exec(messageOf(error))?.[1] ?? messageOf(error).split('\n')[0];
    throw new Refusal(`Git cannot read ${cwd}: ${said}.`, 'Run "git status" there, and fix what it reports.');
  }
}

/** For output that is too large to hold. */
export function startGit(cwd: string, ...args: string[]): ChildProcessByStdio<Writable, Readable, null> {
  return spawn('git', [...READ_ONLY, ...args], { ...optionsIn(cwd), stdio: ['pipe', 'pipe', 'ignore'] });
}

/** Clears `GIT_DIR` and the like, which hooks set, and with which git takes any folder for the top of the repository. */
function optionsIn(cwd: string): { cwd: string; env: NodeJS.ProcessEnv; windowsHide: true } {
  const env = {
    ...process.env,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_DIR: undefined,
    GIT_COMMON_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: indexFor(cwd),
  };
  return { cwd, env, windowsHide: true };
}

/** `git commit -a` gives its hooks a temporary index, which must not be used in a submodule. */
function indexFor(cwd: string): string | undefined {
  const named = process.env.GIT_INDEX_FILE;
  const top = named && findUp(cwd, '.git');
  if (!named || !top) return undefined;
  const folder = path.dirname(path.resolve(top, named));
  if (!statOf(folder)?.isDirectory()) return undefined;
  const isInRepository = existsSync(path.join(folder, 'HEAD'));
  return !isInRepository || realpathSync.native(folder) === gitFolderOf(top) ? named : undefined;
}

/** In a submodule or a linked worktree, `.git` is a file that names the git folder. */
function gitFolderOf(top: string): string {
  const own = path.join(top, '.git');
  const named = statSync(own).isFile() ? readFileSync(own, 'utf8').replace('gitdir:', '').trim() : own;
  const folder = path.resolve(top, named);
  return existsSync(folder) ? realpathSync.native(folder) : folder;
}

import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { git } from './git';
import { findUp, relativeTo } from './project-files';

const KEPT_FILES = 100;

/** Reads files as they are at `HEAD`. Git is asked again only after `HEAD` may have moved. */
export class CommittedFiles {
  private readonly gitFolders = new Map<string, Promise<string[]>>();
  private readonly known = new Map<string, { head: string; text: Promise<string | undefined> }>();

  /** Nothing for a file that is not committed, or not in a repository. */
  async read(absolute: string): Promise<string | undefined> {
    const top = findUp(path.dirname(absolute), '.git');
    if (top === undefined) return undefined;
    const head = await this.stampOfHead(top);
    const known = this.known.get(absolute);
    if (known?.head === head) return known.text;

    const text = git(top, 'cat-file', 'blob', `HEAD:${relativeTo(top, absolute)}`).catch(() => undefined);
    if (this.known.size >= KEPT_FILES) this.known.clear();
    this.known.set(absolute, { head, text });
    return text;
  }

  /** Git moves a ref by renaming a new file over it, whichever way it stores refs. */
  private async stampOfHead(top: string): Promise<string> {
    const folders = this.gitFolders.get(top) ?? gitFoldersOf(top);
    this.gitFolders.set(top, folders);
    const [own, shared] = await folders;
    if (own === undefined || shared === undefined) return '';
    const head = readFileSync(path.join(own, 'HEAD'), 'utf8');
    const branch = /^ref: (.*)/.exec(head)?.[1] ?? 'HEAD';
    const stores = [
      ...[branch, 'packed-refs', 'reftable/tables.list'].map((name) => path.join(shared, name)),
      path.join(own, 'reftable/tables.list'),
    ];
    return [head, ...stores.map(stampOf)].join();
  }
}

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.ctimeMs}`;
  } catch {
    // With reftable, `refs/heads` is a file.
    return '';
  }
}

/** The worktree's own folder, and the one that all worktrees share. */
async function gitFoldersOf(top: string): Promise<string[]> {
  const output = await git(top, 'rev-parse', '--git-dir', '--git-common-dir').catch(() => '');
  return output.split('\n').flatMap((folder) => (folder ? path.resolve(top, folder) : []));
}

import { createReadStream, lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRecent, MISSING_STAMP, stampOf, withSlashes } from '../../files';
import { codeOf, messageOf, Refusal } from '../../refusal';
import { digest } from '../../text';
import { getOrAdd } from '../../get-or-add';
import { blobId, contentOf, MOST_BYTES, startBlobHash, TOO_LARGE, type Content } from './content';
import type { Staged } from './repository';
import { requireFewEnough, type Entry, type Snapshot } from './snapshot';

const ATTEMPTS = 4;
const RETRY_MS = 25;

interface Read {
  stamp: string;
  entry: Entry;
  /** Absent when git stores the content. */
  content?: Content;
}

/** Takes snapshots of the files on disk. It reads only the files whose size or times differ from git's index. */
export class Worktree {
  private settled = new Map<string, Read>();

  constructor(
    private readonly root: string,
    private readonly readFile: (absolute: string) => Buffer = readFileSync,
  ) {}

  async capture(index: ReadonlyMap<string, Staged>, untracked: readonly string[]): Promise<Snapshot> {
    requireFewEnough(index.size + untracked.length);
    const files = new Map<string, Entry>();
    const look = this.statCache();
    const doubtful = [...untracked];
    for (const [file, staged] of index) {
      const stats = look(file);
      if (staged.entry.kind === 'submodule' || (stats && isAsStaged(stats, staged)))
        files.set(file, staged.entry);
      else if (!stats && staged.maySkipWorktree) files.set(file, { ...staged.entry, isSparse: true });
      else doubtful.push(file);
    }
    const held = new Map<string, Content>();
    for (const [file, { entry, content }] of await this.readTogether(doubtful, index)) {
      files.set(file, entry);
      if (content) held.set(entry.id, content);
    }
    return { files, held };
  }

  /** Reads the files again until none has changed since it was read, so that the snapshot is consistent. */
  private async readTogether(
    files: string[],
    index: ReadonlyMap<string, Staged>,
  ): Promise<Map<string, Read>> {
    const [reads, settled] = [new Map<string, Read>(), new Map<string, Read>()];
    const [some] = index.values();
    let pending = files;
    for (let attempt = 1; pending.length > 0; attempt++) {
      if (attempt > ATTEMPTS) {
        throw new Refusal(
          `${pending[0]} kept changing while it was read.`,
          'Check again once it has been written.',
        );
      }
      if (attempt > 1) await sleep(RETRY_MS * attempt);
      const look = this.statCache();
      for (const file of pending) {
        const stats = look(file);
        const isSettled = stats && !isRecent(file, stats);
        const read = await this.read(file, stats, index.get(file), some?.entry.id);
        if (read) reads.set(file, read);
        else reads.delete(file);
        if (read && isSettled) settled.set(file, read);
      }
      const lookAgain = this.statCache();
      pending = files.filter(
        (file) => stampOf(file, lookAgain(file)) !== (reads.get(file)?.stamp ?? MISSING_STAMP),
      );
    }
    this.settled = settled;
    return reads;
  }

  private async read(
    file: string,
    stats: Stats | undefined,
    staged?: Staged,
    like?: string,
  ): Promise<Read | undefined> {
    const stamp = stampOf(file, stats);
    const unread = (content: Content): Read => ({
      stamp,
      entry: { id: digest(`unread ${stamp} ${file}`) },
      content,
    });
    if (!stats) {
      const problem = 'Its name is not in UTF-8. Rename it.';
      return file.includes('\uFFFD') ? unread({ problem, isLasting: false }) : undefined;
    }
    const [known, stored] = [this.settled.get(file), staged?.entry.id];
    if (known?.stamp === stamp && (known.content || known.entry.id === stored)) return known;
    const absolute = path.join(this.root, file);
    try {
      if (stats.isSymbolicLink()) {
        return {
          stamp,
          entry: { id: blobId(Buffer.from(withSlashes(readlinkSync(absolute))), stored, like), kind: 'link' },
        };
      }
      if (stats.size > MOST_BYTES) {
        const isSame = stats.size === staged?.size && (await streamedId(absolute, staged)) === stored;
        return isSame ? { stamp, entry: staged.entry } : unread(TOO_LARGE);
      }
      const bytes = this.readFile(absolute);
      const id = blobId(bytes, stored, like);
      // An empty file may be one that `git add --intent-to-add` has only named.
      if (staged && id === stored && bytes.length > 0) return { stamp, entry: staged.entry };
      return { stamp, entry: { id }, content: contentOf(bytes) };
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      return unread({ problem: `It cannot be read: ${messageOf(error)}.`, isLasting: false });
    }
  }

  /** Returns an `lstat` that finds only files and links, and nothing behind a linked folder. */
  private statCache(): (file: string) => Stats | undefined {
    const folders = new Map([['.', true]]);
    const isFolder = (folder: string): boolean =>
      getOrAdd(folders, folder, () => lstat(folder)?.isDirectory() ?? false);
    const lstat = (file: string): Stats | undefined => {
      if (!isFolder(path.posix.dirname(file))) return undefined;
      try {
        return lstatSync(`${this.root}/${file}`, { throwIfNoEntry: false });
      } catch (error) {
        throw new Refusal(`${file} cannot be read: ${messageOf(error)}.`, 'Make its folder readable.');
      }
    };
    return (file) => {
      const stats = lstat(file);
      return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
    };
  }
}

function isAsStaged(stats: Stats, staged: Staged): boolean {
  const isSame = (time: 'mtimeMs' | 'ctimeMs'): boolean => Math.abs(stats[time] - staged[time]) < 0.002;
  // On Windows, git records when a file was made in place of when it last changed.
  const ctimeAgrees = process.platform === 'win32' || isSame('ctimeMs');
  return !staged.hasConflict && stats.size === staged.size && isSame('mtimeMs') && ctimeAgrees;
}

async function streamedId(absolute: string, { size, entry }: Staged): Promise<string> {
  const hash = startBlobHash(size, entry.id);
  for await (const chunk of createReadStream(absolute)) hash.update(chunk);
  return hash.digest('hex');
}

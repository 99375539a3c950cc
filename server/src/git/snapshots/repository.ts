import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { git } from '../git';
import { isOutside, relativeTo, stampOf, statOf } from '../../files';
import { findCommit } from '../revisions';
import { belongsInSnapshot, requireFewEnough, type Entry, type Snapshot } from './snapshot';

const KEPT_COMMITS = 4;
const KINDS: Record<string, Entry['kind']> = { '120000': 'link', '160000': 'submodule' };

const TREE_ENTRY = /(\d{6}) \w+ (\w+)\t([^\0]*)\0/g;
/** The times are optional: if git changes their format, every file is read instead. */
const INDEX_ENTRY =
  /(\S) (\d{6}) (\w+) (\d)\t([^\0]*)\0(?: {2}ctime: (\d+):(\d+)\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+))?/g;

export interface Staged {
  entry: Entry;
  maySkipWorktree: boolean;
  hasConflict: boolean;
  /** What the file was like on disk when git last read it. */
  size: number;
  ctimeMs: number;
  /** `NaN` if git read it so soon after a write that another write could have left the same times. */
  mtimeMs: number;
}

export interface Blob {
  id: string;
  /** Git's, in octal. */
  mode: string;
}

interface GitPaths {
  /** The git folder of this worktree, and the one that all worktrees share. */
  own: string;
  shared: string;
  index: string;
}

/**
 * The part of a git repository that lies below a root, with root-relative paths. A listing is kept until git's files
 * change.
 */
export class Repository {
  private gitPaths?: Promise<GitPaths>;
  private knownHead?: { stamp: string; commit: string | undefined };
  private knownIndex?: { stamp: string; files: Map<string, Staged> };
  private readonly commits = new Map<string, Snapshot>();
  /** The path from the repository's top down to the root, and from the root down to the top. One of them is empty. */
  private readonly toRoot: string;
  private readonly toTop: string;

  constructor(
    readonly top: string,
    root: string,
  ) {
    const prefixOf = (relative: string): string =>
      relative === '' || isOutside(relative) ? '' : `${relative}/`;
    this.toRoot = prefixOf(relativeTo(top, root));
    this.toTop = prefixOf(relativeTo(root, top));
  }

  /** Undefined before the first commit. */
  async head(): Promise<string | undefined> {
    const stamp = await this.stampOfHead();
    if (this.knownHead?.stamp !== stamp)
      this.knownHead = { stamp, commit: await findCommit(this.top, 'HEAD') };
    return this.knownHead.commit;
  }

  async mergeHead(): Promise<string | undefined> {
    const { own } = await this.locate();
    return existsSync(path.join(own, 'MERGE_HEAD')) ? findCommit(this.top, 'MERGE_HEAD') : undefined;
  }

  /** Changes whenever `HEAD` may have moved, since git replaces a file to update a ref, in every storage format. */
  async stampOfHead(): Promise<string> {
    const { own, shared } = await this.locate();
    const head = readFileSync(path.join(own, 'HEAD'), 'utf8');
    const branch = /^ref: (.*)/.exec(head)?.[1] ?? 'HEAD';
    const stores = [
      ...[branch, 'packed-refs', 'reftable/tables.list'].map((name) => path.join(shared, name)),
      path.join(own, 'reftable/tables.list'),
    ];
    return [head, ...stores.map((file) => stampOf(file, statOf(file)))].join();
  }

  async commit(id: string): Promise<Snapshot> {
    const known = this.commits.get(id);
    if (known) return known;
    const files = new Map<string, Entry>();
    for (const [, mode = '', blob = '', name = ''] of (await this.list('ls-tree', '-r', id)).matchAll(
      TREE_ENTRY,
    )) {
      const [file, kind] = [this.fromRoot(name), KINDS[mode]];
      if (kind === 'submodule' || belongsInSnapshot(file)) files.set(file, { id: blob, kind });
    }
    requireFewEnough(files.size);
    const snapshot = { files, held: new Map(), repository: this.top, commit: id };
    if (this.commits.size >= KEPT_COMMITS) this.commits.clear();
    this.commits.set(id, snapshot);
    return snapshot;
  }

  /** Includes each file's times, so that we can find changed files ourselves. `git status` would run the user's filters. */
  async index(): Promise<ReadonlyMap<string, Staged>> {
    const { index } = await this.locate();
    const stats = statOf(index);
    const stamp = stampOf(index, stats);
    if (this.knownIndex?.stamp === stamp) return this.knownIndex.files;
    const writtenSecond = Math.floor((stats?.mtimeMs ?? 0) / 1000);
    const files = new Map<string, Staged>();
    for (const match of (await this.list('ls-files', '-t', '--stage', '--debug')).matchAll(INDEX_ENTRY)) {
      const [, tag, mode = '', id = '', stage, name = '', cSeconds, cNanos, mSeconds, mNanos, size] = match;
      const [file, kind] = [this.fromRoot(name), KINDS[mode]];
      if (kind !== 'submodule' && !belongsInSnapshot(file)) continue;
      files.set(file, {
        entry: { id, kind },
        maySkipWorktree: tag === 'S',
        hasConflict: stage !== '0',
        size: Number(size),
        ctimeMs: milliseconds(cSeconds, cNanos),
        mtimeMs: Number(mSeconds) < writtenSecond ? milliseconds(mSeconds, mNanos) : Number.NaN,
      });
    }
    requireFewEnough(files.size);
    this.knownIndex = { stamp, files };
    return files;
  }

  async untracked(): Promise<string[]> {
    const names = await this.list('ls-files', '--others', '--exclude-standard', '--exclude=node_modules/');
    return names
      .split('\0')
      .map((name) => this.fromRoot(name))
      .filter(belongsInSnapshot);
  }

  /** Every file of a commit, or by default of the index, whatever its kind. */
  async blobs(commit?: string): Promise<Map<string, Blob>> {
    const listed = await (commit === undefined
      ? this.list('ls-files', '--stage')
      : this.list('ls-tree', '-r', commit));
    const entries = [...listed.matchAll(/(\d{6}) (?:[a-z]+ )?(\w{40,})[^\t]*\t([^\0]*)\0/g)];
    return new Map(
      entries.flatMap(([, mode = '', id = '', name = '']) =>
        KINDS[mode] === 'submodule' ? [] : [[this.fromRoot(name), { id, mode }]],
      ),
    );
  }

  /** Every file of the worktree that git does not ignore, whatever its kind. */
  async names(): Promise<string[]> {
    const names = await this.list(
      'ls-files',
      '--cached',
      '--others',
      '--exclude-standard',
      '--exclude=node_modules/',
    );
    return names
      .split('\0')
      .filter(Boolean)
      .map((name) => this.fromRoot(name));
  }

  /** A project in an ignored folder is treated as outside git. */
  async ignoresRoot(): Promise<boolean> {
    if (this.toRoot === '') return false;
    return git(this.top, 'check-ignore', '--quiet', '--', `./${this.toRoot}`).then(
      () => true,
      () => false,
    );
  }

  private fromRoot(name: string): string {
    return this.toTop + name.slice(this.toRoot.length);
  }

  private list(command: string, ...options: string[]): Promise<string> {
    const below = this.toRoot === '' ? [] : ['--', this.toRoot];
    return git(this.top, '--literal-pathspecs', command, '-z', ...options, ...below);
  }

  private locate(): Promise<GitPaths> {
    this.gitPaths ??= git(this.top, 'rev-parse', '--git-dir', '--git-common-dir', '--git-path', 'index').then(
      (output) => {
        const [own = '', shared = '', index = ''] = output
          .split('\n')
          .map((one) => path.resolve(this.top, one));
        return { own, shared, index };
      },
      (error: unknown) => {
        this.gitPaths = undefined;
        throw error;
      },
    );
    return this.gitPaths;
  }
}

function milliseconds(seconds: string | undefined, nanoseconds: string | undefined): number {
  return Number(seconds) * 1000 + Number(nanoseconds) / 1e6;
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import { findUp } from '../../files';
import { Refusal } from '../../refusal';
import { listWithoutGit } from '../project-files';
import { commitOf } from '../revisions';
import { Repository } from './repository';
import { belongsInSnapshot, withEdits, type Edits, type Snapshot } from './snapshot';
import { Worktree } from './worktree';

/** Takes snapshots of one root. It caches listings and reads, so keep it for as long as the root is in use. */
export class Snapshots {
  private readonly disk: Worktree;
  private known?: { top: string; repository: Promise<Repository | undefined> };

  /** Both are real paths. `within` selects a nested repository below the root, whose files are then the only ones. */
  constructor(
    readonly root: string,
    private readonly within = root,
  ) {
    this.disk = new Worktree(root);
  }

  /** Undefined outside git, or in a folder that git ignores. */
  async repository(): Promise<Repository | undefined> {
    const top = findUp(this.within, '.git');
    if (top === undefined) return undefined;
    if (this.known?.top !== top) {
      const found = new Repository(top, this.root);
      this.known = { top, repository: found.ignoresRoot().then((ignored) => (ignored ? undefined : found)) };
    }
    return this.known.repository;
  }

  async requireRepository(): Promise<Repository> {
    const repository = await this.repository();
    if (repository) return repository;
    throw new Refusal(
      `${this.root} is not in a git repository, so there is nothing to compare with.`,
      'Run "git init" and commit, or list every finding with "check --all".',
      'no-git',
    );
  }

  async commit(revision: string): Promise<Snapshot> {
    const repository = await this.requireRepository();
    return repository.commit(await commitOf(repository.top, revision));
  }

  async index(): Promise<Snapshot> {
    const repository = await this.requireRepository();
    const staged = [...(await repository.index())];
    const [conflict] = staged.find(([, { hasConflict }]) => hasConflict) ?? [];
    if (conflict !== undefined) {
      throw new Refusal(
        `${conflict} has a merge conflict, so nothing is staged for it.`,
        'Resolve it, and "git add" it.',
      );
    }
    const files = new Map(staged.map(([file, { entry }]) => [file, entry]));
    return { files, held: new Map(), repository: repository.top };
  }

  /** Unsaved texts stand in for their files, but do not bring in a file that git ignores. */
  async worktree(unsaved: Edits = new Map()): Promise<Snapshot> {
    const repository = await this.repository();
    const [index, untracked] = repository
      ? await Promise.all([repository.index(), repository.untracked()])
      : [new Map(), (await listWithoutGit(this.root)).filter(belongsInSnapshot)];
    const saved = { ...(await this.disk.capture(index, untracked)), repository: repository?.top };
    const isOurs = (file: string): boolean =>
      saved.files.has(file) || !existsSync(path.join(this.root, file));
    return withEdits(saved, new Map([...unsaved].filter(([file]) => isOurs(file))));
  }
}

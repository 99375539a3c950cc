import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isInPackages } from '../../files';
import { COARSEST_TICK_MS } from '../../git';
import { digest } from '../../text';
import { stateOf } from './surroundings';
import { targetOf } from './walk';
import { DATE, isPath } from '../probe/node/inputs/input-names';

export const ABSENT = '-';
/** Stands for the digest of a file that changed during a run. It equals none. */
export const UNSETTLED = '?';
const FOLDER = '/';
/** A larger file is known by its size and date. */
const MAX_READ_BYTES = 32 * 2 ** 20;
const READS_PER_TURN = 200;

interface Look {
  stamp: string;
  changedAt: number;
  digest?: string;
  /** Of a symbolic link. */
  target?: string;
}

/**
 * The files as one run finds them, each looked at once. Paths are root-relative or absolute; one that ends in `/`
 * stands for the names in that folder. It also answers for the inputs that are not files.
 */
export class Disk {
  private readonly since = Date.now();
  private readonly id = randomUUID();
  private readonly looks = new Map<string, Look>();
  private readonly earlier: ReadonlyMap<string, Look>;

  /** What `earlier` has read is not read again, unless it has changed. */
  constructor(
    private readonly root: string,
    earlier?: Disk,
  ) {
    const isOld = ([, look]: [string, Look]): boolean =>
      look.changedAt < (earlier?.since ?? 0) - COARSEST_TICK_MS;
    this.earlier = new Map([...(earlier?.looks ?? [])].filter(isOld));
    // Now, so that a run past midnight finds it changed.
    this.look(DATE);
  }

  digestOf(file: string): string {
    const look = this.look(file);
    const before = this.earlier.get(file);
    look.digest ??= (before?.stamp === look.stamp ? before.digest : undefined) ?? this.read(file, look);
    return look.digest;
  }

  /** Lets other work in between. */
  async digestsOf(files: Iterable<string>): Promise<Map<string, string>> {
    const digests = new Map<string, string>();
    for (const file of files) {
      digests.set(file, this.digestOf(file));
      if (digests.size % READS_PER_TURN === 0) await nextTurn();
    }
    return digests;
  }

  /** Whether each file still has its recorded digest. */
  async matches(recorded: ReadonlyMap<string, string>): Promise<boolean> {
    const now = await this.digestsOf(recorded.keys());
    return [...recorded].every(([file, content]) => now.get(file) === content);
  }

  /** Whether a file has been as it is ever since this object was made, so that every reader saw the same. */
  isSettled(file: string): boolean {
    const { stamp, changedAt } = this.look(file);
    return changedAt < this.since + 1 && this.lookNow(file).stamp === stamp;
  }

  /** A file can show as unsettled only by its date, unless it was looked at before it changed. */
  look(file: string): Look {
    const look = this.looks.get(file) ?? this.lookNow(file);
    this.looks.set(file, look);
    return look;
  }

  private lookNow(file: string): Look {
    if (!isPath(file)) return constant(stateOf(file, this.id));
    const absolute = path.resolve(this.root, file);
    const stats = statOf(absolute, lstatSync);
    if (!stats?.isSymbolicLink()) return lookOf(file, stats);
    const target = targetOf(this.root, file);
    const behind = lookOf(file, statOf(absolute, statSync));
    return {
      stamp: `${target} ${behind.stamp}`,
      changedAt: Math.max(stats.ctimeMs, behind.changedAt),
      digest: behind.digest && digest(`${target} ${behind.digest}`),
      target,
    };
  }

  private read(file: string, { stamp, target }: Look): string {
    const absolute = path.resolve(this.root, file);
    try {
      const content = digest(
        file.endsWith('/') ? readdirSync(absolute).toSorted().join('/') : readFileSync(absolute),
      );
      return target === undefined ? content : digest(`${target} ${content}`);
    } catch {
      return stamp;
    }
  }
}

function lookOf(file: string, stats: Stats | undefined): Look {
  if (!stats) return constant(ABSENT);
  if (stats.isDirectory() ? !file.endsWith('/') : !stats.isFile()) return constant(FOLDER);
  // pnpm shares a package's files between projects, and each new hard link moves their ctime.
  const changedAt = isInPackages(file) ? Math.min(stats.mtimeMs, stats.ctimeMs) : stats.ctimeMs;
  const stamp = `${changedAt} ${stats.mtimeMs} ${stats.size}`;
  return { stamp, changedAt, digest: stats.size > MAX_READ_BYTES ? stamp : undefined };
}

function constant(state: string): Look {
  return { stamp: state, changedAt: 0, digest: state };
}

function statOf(file: string, stat: typeof statSync): Stats | undefined {
  try {
    return stat(file, { throwIfNoEntry: false });
  } catch {
    // Tests look for all sorts of paths: too long, below a file, not theirs to see.
    return undefined;
  }
}

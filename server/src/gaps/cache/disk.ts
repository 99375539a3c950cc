import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CONFIG_FILE, settingsIn } from '../../config';
import { changeTimeOf, isRecent, lastWriteOf, stampOf, statOf } from '../../files';
import { decodeText, digest } from '../../text';
import { stateOf } from './surroundings';
import { targetOf } from './walk';
import { DATE, isPath } from '../probe/node/inputs/input-names';

export const ABSENT = '-';
/** Stored as the digest of a file that changed during a run. It equals no real digest. */
export const UNSETTLED = '?';
const FOLDER = '/';
/** A larger file is known by its size and date. */
const MAX_READ_BYTES = 32 * 2 ** 20;
const READS_PER_TURN = 200;

interface Look {
  stamp: string;
  changedAt: number;
  isRecent?: boolean;
  digest?: string;
  /** Stored as the digest of a file that is too large to read, or unreadable. */
  dateAndSize?: string;
  /** Of a symbolic link. */
  target?: string;
}

/**
 * The digests of files as one run first finds them. Paths are root-relative or absolute; one that ends in `/` means
 * the names in that folder. It also gives the digests of inputs that are not files, such as the date.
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
    this.earlier = new Map([...(earlier?.looks ?? [])].filter(([, look]) => !look.isRecent));
    // Read at the start, so that a run past midnight sees the date change.
    this.look(DATE);
  }

  digestOf(file: string): string {
    const look = this.look(file);
    const before = this.earlier.get(file);
    look.digest ??= (before?.stamp === look.stamp ? before.digest : undefined) ?? this.read(file, look);
    return look.digest;
  }

  /** Yields to the event loop now and then. */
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

  /** Whether a file is unchanged since this object was made, so that every reader saw the same content. */
  isSettled(file: string): boolean {
    const { stamp, changedAt } = this.look(file);
    return changedAt < this.since + 1 && this.lookNow(file).stamp === stamp;
  }

  /** Call it early: for a file that is first looked at after a change, `isSettled` has only the date to go by. */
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
    const behind = lookOf(file, statOf(absolute));
    return {
      stamp: `${target} ${behind.stamp}`,
      changedAt: Math.max(stats.ctimeMs, behind.changedAt),
      isRecent: isRecent(file, stats) || behind.isRecent,
      dateAndSize: `${target} ${behind.dateAndSize}`,
      digest: behind.digest && digest(`${target} ${behind.digest}`),
      target,
    };
  }

  private read(file: string, { dateAndSize = ABSENT, target }: Look): string {
    const absolute = path.resolve(this.root, file);
    try {
      const content = file.endsWith('/')
        ? digest(readdirSync(absolute).toSorted().join('/'))
        : digestOfContent(file, readFileSync(absolute));
      return target === undefined ? content : digest(`${target} ${content}`);
    } catch {
      return dateAndSize;
    }
  }
}

/** Accepting a gap changes no verdict, even where it creates the config. */
export function digestOfContent(file: string, content: string | Buffer): string {
  if (file !== CONFIG_FILE) return digest(content);
  const settings = settingsIn(typeof content === 'string' ? content : decodeText(content));
  return settings === undefined ? ABSENT : digest(settings);
}

function lookOf(file: string, stats: Stats | undefined): Look {
  if (!stats) return constant(ABSENT);
  if (stats.isDirectory() ? !file.endsWith('/') : !stats.isFile()) return constant(FOLDER);
  const changedAt = changeTimeOf(file, stats);
  const dateAndSize = `${changedAt} ${lastWriteOf(stats)}`;
  const known = stats.size > MAX_READ_BYTES ? dateAndSize : undefined;
  return {
    stamp: stampOf(file, stats),
    changedAt,
    dateAndSize,
    isRecent: isRecent(file, stats),
    digest: known,
  };
}

function constant(state: string): Look {
  return { stamp: state, changedAt: 0, digest: state };
}

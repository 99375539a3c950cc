import { devNull, tmpdir } from 'node:os';
import { isProjectFile, isWithin, isWithinAny, paths, toRealPath } from '../paths';
import { lookAt } from '../real-fs';
import { matches, withPlaceholders } from './call-patterns';
import type { Call, Extent, GuardSettings, Overstep } from './effects';
import { RunJournal } from './run-journal';

const TEMP = toRealPath(tmpdir());
const CACHES = /[\\/](?:node_modules|\.cache|Caches)(?:[\\/]|$)/;
const CODE = /\.(?:[cm]?[jt]s|[jt]sx)$/;
const MAX_SAVED_FOR_A_CALL = 64 * 2 ** 20;

/** SQLite keeps part of a database in these. */
const COMPANIONS = ['-wal', '-shm', '-journal'];

/** Decides what one run may do outside its process, and notes all that is needed to undo it. */
export class GuardedRun {
  readonly journal: RunJournal;
  /** It has used a fixed port, a shared path or another process, so two such runs can disturb each other. */
  isOutside = false;
  /** Its host waits for the next job. Whatever a mutant has left running may change nothing meanwhile. */
  isOver = false;
  private readonly privateFolders = new Set<string>();
  private setUp?: RunJournal;
  private trees?: Set<string>;

  constructor(
    readonly settings: GuardSettings,
    hasJournal: boolean,
  ) {
    this.journal = new RunJournal(settings, hasJournal);
  }

  /** It may be stopped, and what it does is real. */
  get isConfined(): boolean {
    return this.settings.footprint !== undefined && !this.settings.disposable;
  }

  /** The servers of a host's set-up, and of a global setup, are the tests' own. */
  inherit({ journal }: GuardedRun): void {
    this.setUp = journal;
  }

  listensOn(address: string): boolean {
    if (this.journal.addresses.has(address) || this.journal.refresh().addresses.has(address)) return true;
    const isOfSetUp = this.setUp?.refresh().addresses.has(address) ?? false;
    this.isOutside ||= isOfSetUp;
    return isOfSetUp;
  }

  /** No test can depend on what is written there. The entries of tsx's cache go by their content. */
  isOurs(file: string): boolean {
    const isOfTsx = /^[\\/]tsx-[^\\/]+(?:[\\/](?:\d+-\w+|\d+\.pipe))?$/.test(file.replace(TEMP, ''));
    return isOfTsx || file === devNull || isWithin(this.settings.scratch, file);
  }

  /** Call it before a path is changed. Throws if the run may not. */
  write(file: string, extent: Extent): void {
    const { footprint, disposable } = this.settings;
    if (this.isOurs(file) || disposable?.some((folder) => isWithin(folder, file))) return;
    // A package such as mock-fs has replaced the whole disk, ours too.
    if (!this.isOver && !lookAt(this.settings.scratch)) return;
    if (this.isOver || disposable) this.refuse({ kind: 'write', subject: file });
    this.isOutside ||= !isWithinAny(this.privateFolders, file);
    if (this.journal.owns(file) || this.journal.refresh().owns(file)) {
      this.noteOwnWrite(file, extent);
      return;
    }

    const firstNew = topmostMissing(file);
    const madeByProgram = firstNew ? undefined : this.madeByProgram(file);
    if (footprint && !madeByProgram && !this.allows(file, extent, firstNew))
      this.refuse({ kind: 'write', subject: file });
    if (footprint?.files[file] === 'log' && extent === 'log') return;
    if (madeByProgram) this.journal.adopt(madeByProgram);
    const made = firstNew ?? madeByProgram;
    if (!footprint) {
      const ofNew = made === file && extent === 'log' ? 'log' : 'tree';
      this.journal.note({ event: 'wrote', path: made ?? file, extent: made ? ofNew : extent, isNew: !!made });
    }
    if (firstNew) this.create(firstNew);
    else if (!madeByProgram) this.keepOriginal(file, extent);
  }

  /** Call it once `mkdtemp` has made a folder, which can overwrite nothing. */
  madePrivate(folder: string): void {
    if (this.isOurs(folder) || this.isOver) return;
    this.privateFolders.add(folder);
    if (!this.settings.footprint)
      this.journal.note({ event: 'wrote', path: folder, extent: 'tree', isNew: true });
    this.journal.note({ event: 'created', path: folder, isRandom: true });
  }

  /** Call it before a call is made. Throws if the unmutated tests make no such call. */
  call({ kind, words, paths: named }: Call, shown: Omit<Overstep, 'kind'>): void {
    const { footprint, disposable } = this.settings;
    this.isOutside = true;
    // A disposable view has a disk and processes of its own. It hides servers, which is not the mutant's doing.
    if (disposable && kind !== 'address') return;
    if (this.isOver) this.refuse({ kind, ...shown });
    const journal = this.journal.refresh();
    const call = {
      kind,
      words: words.map((word) => withPlaceholders(word, journal)),
      paths: named.filter((file) => this.isForeign(file)),
    };
    if (!footprint) journal.note({ event: 'called', call });
    else if (!footprint.calls.some((known) => matches(known, call))) this.refuse({ kind, ...shown });
  }

  /** Whether a path was there before the run, and is none of those that the run may make. */
  isForeign(file: string): boolean {
    return !this.isOurs(file) && !this.journal.owns(file) && !!lookAt(file) && !this.madeByProgram(file);
  }

  /** Call it before a program or an addon is handed these paths, as it may change them unseen. */
  hand(files: string[], by: 'program' | 'addon'): void {
    if (this.settings.disposable || this.isOver) return;
    for (const file of files.filter((other) => !this.isOurs(other) && !this.journal.owns(other))) {
      const stats = lookAt(file);
      if (stats?.isDirectory()) this.journal.note({ event: 'seen', path: file, inode: stats.ino });
      else if (stats ? stats.isFile() : lookAt(paths.dirname(file))) this.handFile(file, by);
      if (stats && by === 'program') this.handCode(file, false);
    }
  }

  handCode(file: string, toBundler: boolean): void {
    const { root, footprint } = this.settings;
    if (footprint || this.isOver || file === root || !isProjectFile(root, file)) return;
    const stats = lookAt(file);
    if (stats && (stats.isDirectory() ? !toBundler : CODE.test(file)))
      this.journal.note({ event: 'handed', path: file, toBundler });
  }

  refuse(overstep: Overstep): never {
    if (!this.isOver) this.journal.note({ event: 'refused', overstep });
    const message = `EACCES: TS Oracle stops what the unmutated tests do not do: ${overstep.subject}`;
    throw Object.assign(new Error(message), { code: 'EACCES' });
  }

  private handFile(file: string, by: 'program' | 'addon'): void {
    if (by === 'addon' && CODE.test(file)) return;
    // The tests are known to change it, so a change is no edit of the user's.
    const isKnown = this.settings.footprint?.files[file] === 'file';
    for (const part of [
      file,
      ...(by === 'addon' && lookAt(file) ? COMPANIONS : []).map((end) => file + end),
    ]) {
      const stats = lookAt(part);
      if (!stats) this.journal.note({ event: 'expected', path: part });
      else if (stats.size <= MAX_SAVED_FOR_A_CALL && !/[\\/]node_modules[\\/]/.test(part))
        attempt(() => this.journal.save(part, { by: isKnown && by === 'program' ? undefined : by }));
    }
  }

  /** A log that the tests also overwrite or remove is no log. */
  private noteOwnWrite(file: string, extent: Extent): void {
    if (!this.settings.footprint && extent !== 'log' && this.journal.hasMade(file))
      this.journal.note({ event: 'wrote', path: file, extent: 'tree', isNew: true });
  }

  private create(file: string): void {
    // A download or a build that the unmutated tests cache would otherwise be made again for each run.
    if (!this.settings.footprint && CACHES.test(file)) this.journal.adopt(file);
    else this.journal.note({ event: 'created', path: file });
  }

  private keepOriginal(file: string, extent: Extent): void {
    const isKept = attempt(() =>
      extent === 'log'
        ? this.journal.saveSize(file)
        : this.journal.save(file, { whole: extent === 'tree' || !lookAt(file)?.isDirectory() }),
    );
    // What cannot be put back, only the unmutated tests may change.
    if (!isKept && this.settings.footprint) this.refuse({ kind: 'write', subject: file });
  }

  private allows(file: string, extent: Extent, firstNew: string | undefined): boolean {
    const { files = {}, createsIn = [] } = this.settings.footprint ?? {};
    this.trees ??= new Set(Object.keys(files).filter((known) => files[known] === 'tree'));
    if (isWithinAny(this.trees, file)) return true;
    if (Object.hasOwn(files, file) && (extent !== 'tree' || !lookAt(file)?.isDirectory())) return true;
    return firstNew !== undefined && (createsIn.includes(paths.dirname(firstNew)) || this.isTemp(firstNew));
  }

  /** The entry of the temp folder that holds a path, if a program such as `mktemp` may have made it for this run. */
  private madeByProgram(file: string): string | undefined {
    if (!this.journal.hasStartedProgram || !this.isTemp(file)) return undefined;
    const entry = paths.join(TEMP, paths.relative(TEMP, file).split(paths.sep)[0] ?? '');
    return (lookAt(entry)?.birthtimeMs ?? 0) >= this.settings.startedAt ? entry : undefined;
  }

  /** The project itself may lie in the temp folder. */
  private isTemp(file: string): boolean {
    return isWithin(TEMP, file) && file !== TEMP && !isWithin(this.settings.root, file);
  }
}

function topmostMissing(file: string): string | undefined {
  return lookAt(file) || paths.dirname(file) === file
    ? undefined
    : (topmostMissing(paths.dirname(file)) ?? file);
}

function attempt(work: () => void): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

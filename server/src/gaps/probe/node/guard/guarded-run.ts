import { devNull, tmpdir } from 'node:os';
import type { Call, Extent, GuardSettings, BlockedAction } from '../../core/effects';
import { isWithin, isWithinAny, paths, toRealPath } from '../paths';
import { lstatIfPresent } from '../real-fs';
import { matches, withPlaceholders } from './call-patterns';
import { RunJournal } from './run-journal';

const TEMP = toRealPath(tmpdir());
const CACHES = /[\\/](?:node_modules|\.cache|Caches)(?:[\\/]|$)/;
/** A file's times come from a clock that moves only at each tick of the system. */
const FILE_CLOCK_LAG_MS = 25;
const LOGS = /\blogs?\b/i;

/** Decides what one run may do outside its process, and notes all that is needed to undo it. */
export class GuardedRun {
  readonly journal: RunJournal;
  /** It has used a fixed port, a shared path or another process, so two such runs can disturb each other. */
  usesSharedResources = false;
  /** Its test worker waits for the next job. Whatever a mutant has left running may change nothing meanwhile. */
  hasEnded = false;
  /** While the search tries arguments that no test has used, not even the footprint is allowed. */
  isSealed = false;
  /** How often it was stopped while it was sealed. The search deals with those, so they are not in the journal. */
  refusals = 0;
  private readonly privateFolders = new Set<string>();
  private trees?: Set<string>;

  constructor(
    readonly settings: GuardSettings,
    /** In a test worker, what the process did before its first job. The servers of that set-up are the tests' own. */
    private readonly setUp?: GuardedRun,
  ) {
    this.journal = new RunJournal(settings, setUp === undefined);
  }

  /** Whether the run is held to a footprint, and is not in a sandbox. */
  get isMutatedOnRealDisk(): boolean {
    return this.settings.footprint !== undefined && !this.settings.disposable;
  }

  listensOn(address: string): boolean {
    if (this.journal.addresses.has(address) || this.journal.refresh().addresses.has(address)) return true;
    const isOfSetUp = this.setUp?.listensOn(address) ?? false;
    this.usesSharedResources ||= isOfSetUp;
    return isOfSetUp;
  }

  /** Our scratch folder, and the cache of tsx, whose entries go by their content. No test depends on them. */
  isExempt(file: string): boolean {
    const isOfTsx = /^[\\/]tsx-[^\\/]+(?:[\\/](?:\d+-\w+|\d+\.pipe))?$/.test(file.replace(TEMP, ''));
    return isOfTsx || file === devNull || isWithin(this.settings.scratch, file);
  }

  /** Whether a path was there before the run. */
  isPreexisting(file: string): boolean {
    return (
      !this.isExempt(file) && !this.journal.owns(file) && !!lstatIfPresent(file) && !this.madeByProgram(file)
    );
  }

  /** Call it before a path is changed. Throws if the run may not. */
  write(file: string, extent: Extent): void {
    const { footprint, disposable, scratch } = this.settings;
    if (this.isExempt(file) || disposable?.some((folder) => isWithin(folder, file))) return;
    if (this.hasEnded || disposable) this.block({ kind: 'write', subject: file });
    // A package such as mock-fs has replaced the whole disk, ours too.
    if (!lstatIfPresent(scratch)) return;
    this.usesSharedResources ||= !isWithinAny(this.privateFolders, file);

    const madeByProgram = this.madeByProgram(file);
    if (madeByProgram && !this.journal.owns(file)) {
      this.journal.adopt(madeByProgram);
      this.record(madeByProgram, 'tree', true);
    }
    if (this.journal.owns(file) || this.journal.refresh().owns(file)) {
      // A file that the tests also overwrite or remove does not count as a log.
      if (extent !== 'log' && !this.journal.owns(paths.dirname(file))) this.record(file, 'tree', true);
      return;
    }

    const firstNew = topmostMissing(file);
    if (this.isSealed && !(firstNew && this.isTemp(firstNew))) this.block({ kind: 'write', subject: file });
    if (footprint && !this.allows(file, extent, firstNew)) this.block({ kind: 'write', subject: file });
    if (extent === 'log' && this.isKeptLog(file)) return;
    if (firstNew) {
      this.record(firstNew, extent === 'log' ? 'log' : 'tree', true);
      this.create(firstNew);
    } else {
      this.record(file, extent, false);
      // What cannot be put back, only the unmutated tests may change.
      if (!this.keepOriginal(file, extent) && footprint) this.block({ kind: 'write', subject: file });
    }
  }

  /** For a sealed call that changes nothing today. Written into a test, it would once the path exists. */
  attempt(file: string | undefined): void {
    if (file !== undefined && !this.isExempt(file) && !this.isTemp(file))
      this.block({ kind: 'write', subject: file });
  }

  /** Call it after `mkdtemp`, which needs no check as it cannot overwrite anything. */
  madePrivate(folder: string): void {
    if (this.isExempt(folder) || this.hasEnded || !lstatIfPresent(this.settings.scratch)) return;
    this.privateFolders.add(folder);
    this.record(folder, 'tree', true);
    this.journal.note({ event: 'created', path: folder, isRandom: true });
  }

  /** Call it before a call is made. Throws if the unmutated tests make no such call. */
  call({ kind, words, paths: named }: Call, shown: Omit<BlockedAction, 'kind'>): void {
    const { footprint, disposable } = this.settings;
    this.usesSharedResources = true;
    // A sandbox has a disk and processes of its own. It hides servers, which is not the mutant's doing.
    if (disposable && kind !== 'address') return;
    if (this.hasEnded || this.isSealed) this.block({ kind, ...shown });
    const journal = this.journal.refresh();
    const call = {
      kind,
      words: words.map((word) => withPlaceholders(word, journal)),
      paths: named.filter((file) => this.isPreexisting(file)),
    };
    if (!footprint) journal.note({ event: 'called', call });
    else if (!footprint.calls.some((known) => matches(known, call))) this.block({ kind, ...shown });
  }

  block(blocked: BlockedAction): never {
    if (this.isSealed) this.refusals++;
    else if (!this.hasEnded) this.journal.note({ event: 'refused', blocked });
    const message = `EACCES: TS Oracle blocked this, because the tests do not do it without a mutant: ${blocked.subject}`;
    throw Object.assign(new Error(message), { code: 'EACCES' });
  }

  private record(file: string, extent: Extent, isNew: boolean): void {
    if (!this.settings.footprint) this.journal.note({ event: 'wrote', path: file, extent, isNew });
  }

  private create(file: string): void {
    // A download or a build that the unmutated tests cache would otherwise be made again for each run.
    if (!this.settings.footprint && CACHES.test(file)) this.journal.adopt(file);
    // Another run may have moved the user's file aside for a moment.
    else if (this.isTemp(file) || !this.journal.borrow(file))
      this.journal.note({ event: 'created', path: file });
  }

  private keepOriginal(file: string, extent: Extent): boolean {
    if (extent === 'file' || extent === 'tree') return this.journal.borrow(file) || this.journal.save(file);
    this.journal.saveStats(file, extent);
    return true;
  }

  /** Other processes may write to a log too, so a mutant's lines stay in it. */
  private isKeptLog(file: string): boolean {
    const { footprint, root } = this.settings;
    return footprint?.files[file] === 'log' && (!isWithin(root, file) || LOGS.test(file.slice(root.length)));
  }

  private allows(file: string, extent: Extent, firstNew: string | undefined): boolean {
    const { files = {}, createsIn = [] } = this.settings.footprint ?? {};
    this.trees ??= new Set(Object.keys(files).filter((known) => files[known] === 'tree'));
    if (isWithinAny(this.trees, file)) return true;
    if (files[file] === 'mode') return extent === 'mode';
    if (Object.hasOwn(files, file) && !lstatIfPresent(file)?.isDirectory()) return true;
    return firstNew !== undefined && (createsIn.includes(paths.dirname(firstNew)) || this.isTemp(firstNew));
  }

  /** The entry of the temp folder that holds a path, if a program such as `mktemp` may have made it for this run. */
  private madeByProgram(file: string): string | undefined {
    if (!this.journal.hasUnguardedProgram || !this.isTemp(file)) return undefined;
    const entry = paths.join(TEMP, paths.relative(TEMP, file).split(paths.sep)[0] ?? '');
    const madeAt = lstatIfPresent(entry)?.birthtimeMs ?? 0;
    return madeAt >= this.settings.startedAt - FILE_CLOCK_LAG_MS ? entry : undefined;
  }

  /** The project itself may lie in the temp folder. */
  private isTemp(file: string): boolean {
    return isWithin(TEMP, file) && file !== TEMP && !isWithin(this.settings.root, file);
  }
}

function topmostMissing(file: string): string | undefined {
  return lstatIfPresent(file) || paths.dirname(file) === file
    ? undefined
    : (topmostMissing(paths.dirname(file)) ?? file);
}

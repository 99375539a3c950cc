import { performance } from 'node:perf_hooks';
import { threadId } from 'node:worker_threads';
import {
  EFFECTS_FILE,
  parseEffects,
  SETTINGS_FILE,
  type Effect,
  type GuardSettings,
} from '../../core/effects';
import { isWithinAny, paths } from '../paths';
import * as fs from '../real-fs';
import { copyOver } from './copy';
import { copyHeldElsewhere } from './other-journals';

// Taken at load, as tests replace them.
const { stringify } = JSON;
const sinceStart = performance.now.bind(performance);
const { timeOrigin } = performance;

export function now(): number {
  return timeOrigin + sinceStart();
}

/** Makes the folder of a journal, from which every process and thread of the run takes its settings. */
export function createJournal(settings: GuardSettings): void {
  fs.mkdirSync(settings.journal);
  append(paths.join(settings.journal, SETTINGS_FILE), stringify(settings));
}

/** One thread's end of the journal that all processes of a run share. It tells what belongs to the run. */
export class RunJournal {
  /** These four hold what the other processes have noted only after `refresh`. */
  readonly randomNames = new Set<string>();
  readonly addresses = new Set<string>();
  readonly pids = new Set([process.pid]);
  private readonly own = new Set<string>();
  hasUnguardedProgram = false;
  private readonly saved = new Set<string>();
  private readonly handed = new Set<string>();
  private readonly noted = new Set<string>();
  private readonly file: string;
  private bytesRead = 0;
  private copies = 0;

  constructor(
    private readonly settings: GuardSettings,
    /** Most runs in a test worker have no side effects, so its journal is made on first use. */
    private exists: boolean,
  ) {
    this.file = paths.join(settings.journal, EFFECTS_FILE);
  }

  /** Throws once the run has been cleaned up, which keeps a process that is left from changing anything. */
  note(effect: Effect): void {
    const text = stringify(effect);
    if (this.noted.has(text)) return;
    this.open();
    append(this.file, `${stringify({ ...effect, at: now() })}\n`);
    this.noted.add(text);
    this.takeIn(effect);
  }

  open(): void {
    if (!this.exists) createJournal(this.settings);
    this.exists = true;
  }

  refresh(): this {
    if (!fs.existsSync(this.file)) return this;
    const descriptor = fs.openSync(this.file, 'r');
    const bytes = Buffer.alloc(fs.fstatSync(descriptor).size - this.bytesRead);
    fs.readSync(descriptor, bytes, 0, bytes.length, this.bytesRead);
    fs.closeSync(descriptor);
    this.bytesRead += bytes.lastIndexOf('\n') + 1;
    for (const effect of parseEffects(bytes.toString())) this.takeIn(effect);
    return this;
  }

  /** Whether the run has made the path, or a folder above it. */
  owns(file: string): boolean {
    return isWithinAny(this.own, file);
  }

  /** Whether the run has made the path, or has changed it through `node:fs`. */
  hasWritten(file: string): boolean {
    return this.owns(file) || this.saved.has(file);
  }

  /** For a path that is the run's own, and stays when the run ends. */
  adopt(file: string): void {
    this.own.add(file);
  }

  /** Keeps a copy of a path that exists. False if that has failed. */
  save(file: string, by?: 'program' | 'addon'): boolean {
    if (isWithinAny(this.saved, file) || (by && this.handed.has(file))) return true;
    const stats = fs.lstatIfPresent(file);
    const isKept = this.keep(file, file, { inode: fs.inodeOf(file), modifiedAt: stats?.mtimeMs, by });
    if (isKept) (by ? this.handed : this.saved).add(file);
    return isKept;
  }

  /** Takes the copy of another run that is changing the same path. False if there is none. */
  borrow(file: string): boolean {
    const source = isWithinAny(this.saved, file) ? undefined : copyHeldElsewhere(file, this.settings);
    const isKept = source !== undefined && this.keep(source, file, { isBorrowed: true });
    if (isKept) this.saved.add(file);
    return isKept;
  }

  /** Where the content stays as it is, a copy would only undo the user's edits. */
  saveStats(file: string, extent: 'mode' | 'log'): void {
    if (this.noted.has(`${extent} ${file}`)) return;
    const { mode, size } = fs.lstatSync(file);
    this.note(
      extent === 'log' ? { event: 'appended', path: file, size } : { event: 'mode', path: file, mode },
    );
    this.noted.add(`${extent} ${file}`);
  }

  private keep(source: string, file: string, facts: Partial<Extract<Effect, { event: 'saved' }>>): boolean {
    const copy = paths.join(this.settings.journal, `${process.pid}-${threadId}-${this.copies++}`);
    try {
      this.open();
      copyOver(source, copy);
    } catch {
      return false;
    }
    // A socket or a device has no copy.
    if (fs.lstatIfPresent(copy))
      this.note({ ...facts, event: 'saved', path: file, copy: paths.relative(this.settings.scratch, copy) });
    return true;
  }

  private takeIn(effect: Effect): void {
    if (effect.event === 'created' || effect.event === 'expected') this.own.add(effect.path);
    if (effect.event === 'created' && effect.isRandom) this.randomNames.add(paths.basename(effect.path));
    if (effect.event === 'listening') this.addresses.add(effect.address);
    if (effect.event === 'started') {
      this.hasUnguardedProgram ||= effect.isUnguarded === true;
      if (effect.pid !== undefined) this.pids.add(effect.pid);
    }
  }
}

/** In one write, so that the lines of several processes do not mix. */
function append(file: string, text: string): void {
  const descriptor = fs.openSync(file, 'a');
  try {
    fs.writeSync(descriptor, text);
  } finally {
    fs.closeSync(descriptor);
  }
}

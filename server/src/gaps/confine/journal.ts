import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Refusal } from '../../refusal';
import { retryWhileInUseSync } from '../../storage';
import {
  EFFECTS_FILE,
  effectsOf,
  endingIn,
  parseEffects,
  type RunEnding,
  type GuardSettings,
  type TimedEffect,
} from '../probe/core/effects';
import { haveSameBytes } from '../probe/node/guard/copy';
import { hashVariables } from '../probe/node/guard/program-calls';
import { createJournal, now } from '../probe/node/guard/run-journal';
import { lstatIfPresent } from '../probe/node/real-fs';
import { IS_WINDOWS } from '../probe/node/windows-processes';
import { endLeftovers, endMarked } from './leftover-processes';
import { undo } from './undo';
import { stepsFor, type UndoStep } from './undo-steps';

/** A journal covers one run of some tests, or what a runner's process does besides its runs. */
type Scope = 'run' | 'process';

/** We assume that a global setup finishes writing a file within this time. A later change is the user's. */
const SET_UP_MS = 30_000;

const open = new Set<Journal>();

/** TS Oracle's side of the journal in which test processes record their side effects. Closing it undoes them. */
export class Journal {
  readonly folder: string;
  /** The undo steps taken over from processes that ended earlier, and their folders, which hold the copies. */
  private readonly takenOver: UndoStep[] = [];
  private readonly folders: string[];
  private isInSandbox = false;

  constructor(
    private readonly scratch: string,
    private readonly scope: Scope,
  ) {
    this.folder = path.join(scratch, `${scope}-${randomUUID().slice(0, 13)}`);
    this.folders = [this.folder];
    open.add(this);
  }

  /** For new processes. A test worker that is given a job does this itself, if the job needs it. */
  create(settings: Pick<GuardSettings, 'root' | 'footprint' | 'disposable'>): this {
    const { scratch, folder: journal } = this;
    this.isInSandbox = settings.disposable !== undefined;
    createJournal({ ...settings, scratch, journal, startedAt: now(), inherited: hashVariables(process.env) });
    return this;
  }

  /** Ends leftover processes, undoes all changes but those that a normal test run leaves too, and returns the side effects. */
  close(ending?: RunEnding): TimedEffect[] {
    const { scratch } = this;
    open.delete(this);
    if (this.takenOver.length === 0 && !existsSync(this.folder)) return [];
    if (!this.isInSandbox) endLeftovers(this.folder, readEffects(this.folder));
    const effects = readEffects(this.folder);
    const touched = this.touchedByPrograms(effects);
    const how = ending ?? endingIn(effects);
    const steps = [...this.takenOver, ...(this.isInSandbox ? [] : stepsFor(effects, how, scratch))];
    // The processes of a session share what their set-up has done, so the last one undoes it.
    const isShared = this.scope === 'process' && steps.length > 0;
    const successor = [...open].find(
      (other) => isShared && other.scope === 'process' && other.scratch === scratch,
    );
    if (successor) {
      successor.takenOver.push(...steps);
      successor.folders.push(...this.folders);
    } else {
      const failed = undo(isShared ? withoutLaterEdits(steps) : steps, scratch);
      if (failed.length > 0) throw this.keepCopies(failed);
      for (const folder of this.folders) discard(folder);
    }
    return [...effects, ...touched];
  }

  /** A file that was passed to a program, and that has a new mtime and its old content, is one that the tests put back. */
  private touchedByPrograms(effects: TimedEffect[]): TimedEffect[] {
    return effectsOf(effects, 'saved')
      .filter(({ by, path: file, modifiedAt }) => by && lstatIfPresent(file)?.mtimeMs !== modifiedAt)
      .filter(({ path: file, copy }) => haveSameBytes(path.join(this.scratch, copy), file))
      .map(({ path: file, at }) => ({ event: 'wrote', path: file, extent: 'file', isNew: false, at }));
  }

  /** The scratch folder is removed after the run, and the copies must outlive it. */
  private keepCopies(failed: string[]): Refusal {
    const kept = mkdtempSync(path.join(tmpdir(), 'rescued-by-ts-oracle-'));
    for (const folder of this.folders.filter((one) => existsSync(one)))
      retryWhileInUseSync(() => renameSync(folder, path.join(kept, path.basename(folder))));
    return new Refusal(
      `The tests changed ${failed.join(', ')}, which could not be put back.`,
      `Copy it back from ${kept}, where ${EFFECTS_FILE} names the copy of each file.`,
    );
  }
}

/** Renames it first, as a test process may still add a note, such as that the child which we ended has exited. */
function discard(folder: string): void {
  if (!existsSync(folder)) return;
  const closed = path.join(path.dirname(folder), `closed-${path.basename(folder)}`);
  retryWhileInUseSync(() => renameSync(folder, closed));
  // A process that was only starting has not been found yet. From now on, it would exit by itself.
  if (IS_WINDOWS) endMarked(folder);
  try {
    rmSync(closed, { recursive: true });
  } catch {
    // A write was already under way. What is left goes with the scratch folder.
  }
}

/** A session of live runs lasts long enough for the user to edit a file that its set-up has rewritten. */
function withoutLaterEdits(steps: UndoStep[]): UndoStep[] {
  const lastChange = new Map(steps.toSorted((a, b) => a.at - b.at).map((step) => [step.path, step.at]));
  return steps.filter(({ event, path: file }) => {
    const stats = lstatIfPresent(file);
    return event !== 'saved' || !stats?.isFile() || stats.mtimeMs < (lastChange.get(file) ?? 0) + SET_UP_MS;
  });
}

export function readEffects(journal: string): TimedEffect[] {
  const file = path.join(journal, EFFECTS_FILE);
  return existsSync(file) ? parseEffects(readFileSync(file, 'utf8')) : [];
}

import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Refusal } from '../../source';
import { haveSameBytes } from '../probe/guard/copy';
import {
  EFFECTS_FILE,
  effectsOf,
  endingIn,
  parseEffects,
  type Ending,
  type GuardSettings,
  type TimedEffect,
} from '../probe/guard/effects';
import { hashVariables } from '../probe/guard/program-calls';
import { createJournal, now } from '../probe/guard/run-journal';
import { lookAt } from '../probe/real-fs';
import { endLeftovers } from './leftover-processes';
import { stepsFor, undo, type Step } from './undo';

export const JOURNAL_PREFIX = 'journal-';

/** A journal covers one run of some tests, or what a runner's process does besides its runs. */
type Scope = 'run' | 'process';

const open = new Set<Journal>();

/** Our end of the journal in which test processes note what they do to the outside. Closing it undoes that. */
export class Journal {
  readonly folder: string;
  /** What journals that overlapped with this one have left to it, and their folders, which hold the copies. */
  private readonly inherited: Step[] = [];
  private readonly folders: string[];
  private isDisposable = false;

  constructor(
    private readonly scratch: string,
    private readonly scope: Scope,
    private readonly isMutated = false,
  ) {
    this.folder = path.join(scratch, JOURNAL_PREFIX + randomUUID().slice(0, 13));
    this.folders = [this.folder];
    open.add(this);
  }

  /** For new processes. A host that is given a job does this itself, if the job needs it. */
  create(settings: Pick<GuardSettings, 'root' | 'footprint' | 'disposable'>): this {
    const { scratch, folder: journal } = this;
    this.isDisposable = settings.disposable !== undefined;
    createJournal({ ...settings, scratch, journal, startedAt: now(), inherited: hashVariables(process.env) });
    return this;
  }

  /** Ends what is left running, puts back what the plain command would not have left, and returns all that happened. */
  close(ending?: Ending): TimedEffect[] {
    const { scratch, isMutated } = this;
    open.delete(this);
    if (this.inherited.length === 0 && !existsSync(this.folder)) return [];
    if (!this.isDisposable) endLeftovers(this.folder, readEffects(this.folder));
    const effects = readEffects(this.folder);
    const touched = this.touchedByPrograms(effects);
    const how = ending ?? endingIn(effects);
    const steps = [
      ...this.inherited,
      ...(this.isDisposable ? [] : stepsFor(effects, how, { scratch, isMutated })),
    ];
    const heir = this.heirOf(steps);
    const left = new Set(heir?.steps);
    const own = steps.filter((step) => !left.has(step));
    const failed = undo(own, scratch);
    if (failed.length > 0) throw this.rescue(failed);
    if (heir) {
      heir.journal.inherited.push(...left);
      heir.journal.folders.push(...this.folders);
    } else for (const folder of this.folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    return [...effects, ...touched];
  }

  /** Where two runs have changed one file at once, the copy of the second may be what the first had put there. */
  private heirOf(steps: Step[]): { journal: Journal; steps: Step[] } | undefined {
    if (steps.length === 0) return undefined;
    for (const journal of open) {
      if (journal.scratch !== this.scratch || journal.scope !== this.scope) continue;
      // The hosts of a session share what their set-up has made.
      if (this.scope === 'process') return { journal, steps };
      const theirs = new Set(effectsOf(readEffects(journal.folder), 'saved').map((effect) => effect.path));
      const shared = steps.filter((step) => theirs.has(step.path));
      if (shared.length > 0) return { journal, steps: shared };
    }
    return undefined;
  }

  /** A file that a program was handed, and that has a new date and its old content, is one that the tests put back. */
  private touchedByPrograms(effects: TimedEffect[]): TimedEffect[] {
    return effectsOf(effects, 'saved')
      .filter(({ by, path: file, changedAt }) => by === 'program' && lookAt(file)?.ctimeMs !== changedAt)
      .filter(({ path: file, copy }) => haveSameBytes(path.join(this.scratch, copy), file))
      .map(({ path: file, at }) => ({ event: 'wrote', path: file, extent: 'file', isNew: false, at }));
  }

  /** The scratch folder is removed after the run, and the copies must outlive it. */
  private rescue(failed: string[]): Refusal {
    const kept = mkdtempSync(path.join(tmpdir(), 'rescued-by-ts-oracle-'));
    for (const folder of this.folders.filter((one) => existsSync(one)))
      renameSync(folder, path.join(kept, path.basename(folder)));
    return new Refusal(
      `The tests changed ${failed.join(', ')}, which could not be put back.`,
      `Copy it back from ${kept}, where ${EFFECTS_FILE} names the copy of each file.`,
    );
  }
}

export function readEffects(journal: string): TimedEffect[] {
  const file = path.join(journal, EFFECTS_FILE);
  return existsSync(file) ? parseEffects(readFileSync(file, 'utf8')) : [];
}

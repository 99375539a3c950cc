// The side effects of tests on anything outside their own process, as data. Paths are absolute and real.

/** The environment variable that names the journal of the run to which a process belongs. */
export const GUARD_VARIABLE = 'TS_ORACLE_GUARD';

/** How the name of a scratch folder starts. Its journals are named after their scope. */
export const SCRATCH_PREFIX = 'ts-oracle';

/** A journal is a folder with these two files, and with a copy of each file as it was before the run changed it. */
export const SETTINGS_FILE = 'guard.json';
export const EFFECTS_FILE = 'effects.jsonl';

/** `input` is what a program is sent, and `addon` a path or an address that is passed to native code. */
export type CallKind = 'program' | 'input' | 'address' | 'addon' | 'signal';

/** A side effect whose consequences we cannot see or undo. */
export interface Call {
  kind: CallKind;
  /** All that identifies it. Names that change from run to run are replaced by placeholders. */
  words: string[];
  /** The files and folders that it names, and that were there before the run. */
  paths: string[];
}

/** How much of a path is changed: `mode` stands for its mode, owner and dates, a `log` is only appended to, and a `tree` includes all that is below it. */
export type Extent = 'mode' | 'log' | 'file' | 'tree';

/** The side effects of the unmutated tests. A mutant may have no others. */
export interface Footprint {
  files: Record<string, Extent>;
  /** The folders in which they make new files. Any new name is allowed there, as names may be random. */
  createsIn: string[];
  calls: Call[];
}

/** A side effect of a mutant that the guard blocked. */
export interface BlockedAction {
  /** `irreversible`: a command that the tests run too, but that nothing could undo, or that acts on what a mutant prints. */
  kind: CallKind | 'write' | 'irreversible';
  /** The path, command line, address or process id. */
  subject: string;
  /** Where a program was to run. */
  folder?: string;
}

export interface GuardSettings {
  root: string;
  /** Our temporary folder, where runners keep what they compile and report. */
  scratch: string;
  journal: string;
  startedAt: number;
  /** Absent for unmutated tests, whose side effects are recorded and never blocked. */
  footprint?: Footprint;
  /** A hash of each variable that the run was started with. */
  inherited: Record<string, number>;
  /** Set in a sandbox: the folders whose changes are thrown away. */
  disposable?: string[];
}

/** Each is noted before the change is made, so that the journal is complete however the process ends. */
export type FileChange =
  /** `isRandom`: made by `mkdtemp`. */
  | { event: 'created'; path: string; isRandom?: true }
  /** It is missing, and a program or an addon that is passed its name may create it. */
  | { event: 'expected'; path: string }
  | { event: 'mode'; path: string; mode: number }
  | { event: 'appended'; path: string; size: number }
  | {
      event: 'saved';
      path: string;
      /** Relative to the scratch folder. */
      copy: string;
      inode?: string;
      modifiedAt?: number;
      /** Set where the path is only passed to a program, and may well just be read. */
      by?: 'program' | 'addon';
      /** The copy is of another run's copy, as that run has changed the path. */
      isBorrowed?: true;
    }
  /** A folder that a program is passed. It is too large to copy, but can be found again if it is moved. */
  | { event: 'seen'; path: string; inode?: string };

/** How much of the tests' own clean-up has run, which decides how much is undone for them. */
export type RunEnding =
  /** All of it ran, as in a fresh run. Nothing is undone. */
  | 'finished'
  /** Their hooks ran, but their process did not exit. Changed files are restored, and new files stay. */
  | 'hooks ran'
  /** None of it ran, or a mutant was on. Everything is undone. */
  | 'cut short';

export type Effect =
  | FileChange
  | { event: 'wrote'; path: string; extent: Extent; isNew: boolean }
  /** An addon has changed a file that is `saved`. */
  | { event: 'changed'; path: string }
  | { event: 'called'; call: Call }
  /** Code of the project that something other than Node is passed, and may read from disk. */
  | { event: 'handed'; path: string; toBundler: boolean }
  | { event: 'refused'; blocked: BlockedAction }
  /** A port, or the path of a socket. */
  | { event: 'listening'; address: string }
  /**
   * Noted before the start, and again with the `pid` where that is known. `isUnguarded`: it does not guard itself, and
   * then its `program` comes with the `pid`.
   */
  | { event: 'started'; isUnguarded?: boolean; pid?: number; isDetached?: boolean; program?: string }
  | { event: 'ended'; pid: number }
  | { event: 'exited'; code: number }
  /** How much clean-up has run, should the runner's process be killed from now on. */
  | { event: 'ending'; ending: RunEnding };

export type TimedEffect = Effect & { at: number };

export function effectsOf<Event extends Effect['event']>(
  effects: TimedEffect[],
  event: Event,
): Extract<TimedEffect, { event: Event }>[] {
  return effects.filter((effect): effect is Extract<TimedEffect, { event: Event }> => effect.event === event);
}

export function writtenIn(effects: TimedEffect[]): string[] {
  return [...new Set(effectsOf(effects, 'wrote').map((effect) => effect.path))];
}

/** Whether a run has connected to a server that it did not start. */
export function usesServer(effects: TimedEffect[]): boolean {
  return effectsOf(effects, 'called').some(({ call }) => call.kind === 'address');
}

export function blockedActionIn(effects: TimedEffect[]): BlockedAction | undefined {
  return effectsOf(effects, 'refused')[0]?.blocked;
}

export function endingIn(effects: TimedEffect[]): RunEnding {
  return effectsOf(effects, 'ending').at(-1)?.ending ?? 'cut short';
}

/** A line that is still being written, or was cut short by a kill, is left out. */
export function parseEffects(text: string): TimedEffect[] {
  return text
    .split('\n')
    .slice(0, -1)
    .map((line): TimedEffect => parse(line));
}

// Taken at load, as tests replace it.
const { parse } = JSON;

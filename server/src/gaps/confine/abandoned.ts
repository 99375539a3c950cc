// Cleaning up after a TS Oracle that was killed.
import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { leftByEnded, taggedName } from '../../storage';
import {
  EFFECTS_FILE,
  endingIn,
  SCRATCH_PREFIX,
  SETTINGS_FILE,
  type GuardSettings,
} from '../probe/core/effects';
import { lstatIfPresent } from '../probe/node/real-fs';
import { readEffects } from './journal';
import { endLeftovers } from './leftover-processes';
import { undo } from './undo';
import { stepsFor, type UndoStep } from './undo-steps';

/** After a crash of the machine, a file that changed this much later than the journal was changed by the user. */
const LAST_WRITE_MS = 60_000;

export function scratchPrefix(): string {
  return path.join(tmpdir(), SCRATCH_PREFIX);
}

/**
 * Undoes what the runs of ended processes were changing, and removes their scratch folders.
 * `isRecent`: they have only just ended, so the ids of their processes still mean the same.
 */
export async function cleanUpAbandoned(isRecent: (scratch: string) => boolean = () => false): Promise<void> {
  for (const scratch of await leftByEnded(scratchPrefix())) {
    try {
      // The journal of another user could name any file of ours.
      if (lstatSync(scratch).uid === (process.getuid?.() ?? 0)) cleanUp(scratch, isRecent(scratch));
    } catch {
      // Another process is cleaning it up.
    }
  }
}

function cleanUp(abandoned: string, isRecent: boolean): void {
  // Only one process can move it. If that one is killed too, the new name says so.
  const scratch = `${taggedName(scratchPrefix())}-${randomUUID().slice(0, 6)}`;
  renameSync(abandoned, scratch);
  const journals = readdirSync(scratch).filter((name) => /^(?:run|process)-/.test(name));
  const steps = journals.flatMap((name) => stepsIn(path.join(scratch, name), isRecent));
  if (undo(steps, scratch).length === 0) rmSync(scratch, { recursive: true, maxRetries: 3 });
  else renameSync(scratch, path.join(tmpdir(), `rescued-by-${path.basename(scratch)}`));
}

function stepsIn(folder: string, isRecent: boolean): UndoStep[] {
  const lastNote = lstatIfPresent(path.join(folder, EFFECTS_FILE))?.mtimeMs;
  if (lastNote === undefined) return [];
  const settings: GuardSettings = JSON.parse(readFileSync(path.join(folder, SETTINGS_FILE), 'utf8'));
  if (settings.disposable) return [];
  if (isRecent) endLeftovers(settings.journal, readEffects(folder));
  const effects = readEffects(folder);
  return stepsFor(effects, endingIn(effects), path.dirname(folder)).filter(
    (step) => isRecent || lastChangeIn(step.path) < lastNote + LAST_WRITE_MS,
  );
}

function lastChangeIn(file: string): number {
  const stats = lstatIfPresent(file);
  const below = stats?.isDirectory()
    ? readdirSync(file).map((name) => lastChangeIn(path.join(file, name)))
    : [];
  return below.reduce((a, b) => Math.max(a, b), stats?.ctimeMs ?? 0);
}

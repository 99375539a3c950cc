// Cleaning up after a TS Oracle that was killed.
import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { leftByEnded, retryWhileInUseSync, taggedName } from '../../storage';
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
  // First, as Windows does not move a folder in which a file is open.
  if (isRecent) journalsIn(abandoned).forEach(endProcessesOf);
  // Only one process can move it. If that one is killed too, the new name says so.
  const scratch = `${taggedName(scratchPrefix())}-${randomUUID().slice(0, 6)}`;
  if (isRecent) retryWhileInUseSync(() => renameSync(abandoned, scratch));
  else renameSync(abandoned, scratch);
  const steps = journalsIn(scratch).flatMap((folder) => stepsIn(folder, isRecent));
  if (undo(steps, scratch).length === 0) rmSync(scratch, { recursive: true, maxRetries: 3 });
  else renameSync(scratch, path.join(tmpdir(), `rescued-by-${path.basename(scratch)}`));
}

/** Those with notes, of runs outside a sandbox. */
function journalsIn(scratch: string): string[] {
  return readdirSync(scratch)
    .filter((name) => /^(?:run|process)-/.test(name))
    .map((name) => path.join(scratch, name))
    .filter((folder) => lstatIfPresent(path.join(folder, EFFECTS_FILE)) && !settingsIn(folder).disposable);
}

function settingsIn(folder: string): GuardSettings {
  return JSON.parse(readFileSync(path.join(folder, SETTINGS_FILE), 'utf8'));
}

function endProcessesOf(folder: string): void {
  endLeftovers(settingsIn(folder).journal, readEffects(folder));
}

function stepsIn(folder: string, isRecent: boolean): UndoStep[] {
  const lastNote = lstatSync(path.join(folder, EFFECTS_FILE)).mtimeMs;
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

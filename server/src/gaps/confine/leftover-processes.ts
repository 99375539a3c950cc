import { readdirSync } from 'node:fs';
import { attempt } from '../probe/core/attempt';
import { effectsOf, type TimedEffect } from '../probe/core/effects';
import { belongsToRun } from '../probe/node/guard/run-processes';
import { endTree, IS_WINDOWS, markedAsRunning, runsProgram } from '../probe/node/windows-processes';

/** Ends what a run has started outside its process group. A process may have ended already, or be another user's. */
export function endLeftovers(journal: string, effects: TimedEffect[]): void {
  const started = effectsOf(effects, 'started');
  if (started.length === 0) return;
  const ended = new Set(effectsOf(effects, 'ended').map(({ pid }) => pid));
  for (const { pid, isDetached, program } of started) {
    if (!pid || !isDetached || ended.has(pid)) continue;
    if (!IS_WINDOWS) attempt(() => process.kill(-pid, 'SIGKILL'));
    // If it has outlived its parent, nobody has noted its end.
    else if (program && runsProgram(pid, program)) endTree(pid);
  }
  if (IS_WINDOWS) endMarked(journal);
  else for (const pid of processesOf(journal)) attempt(() => process.kill(pid, 'SIGKILL'));
}

/** Looks again before each one, as it may have ended with the one before, and its id be another's by now. */
export function endMarked(journal: string): void {
  for (const pid of markedAsRunning(journal)) if (markedAsRunning(journal).includes(pid)) endTree(pid);
}

function processesOf(journal: string): number[] {
  const pids = (attempt(() => readdirSync('/proc')) ?? []).map(Number);
  return pids.filter((pid) => pid > 0 && belongsToRun(pid, journal));
}

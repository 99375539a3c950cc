import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { attempt } from '../probe/core/attempt';
import { effectsOf, type TimedEffect } from '../probe/core/effects';
import { belongsToRun } from '../probe/node/guard/run-processes';

/** Ends what a run has started outside its process group. A process may have ended already, or be another user's. */
export function endLeftovers(journal: string, effects: TimedEffect[]): void {
  const started = effectsOf(effects, 'started');
  if (started.length === 0) return;
  const ended = new Set(effectsOf(effects, 'ended').map(({ pid }) => pid));
  for (const { pid, isDetached } of started) if (pid && isDetached && !ended.has(pid)) endTree(pid);
  for (const pid of processesOf(journal)) attempt(() => process.kill(pid, 'SIGKILL'));
}

function endTree(pid: number): void {
  attempt(() =>
    process.platform === 'win32'
      ? execFileSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true })
      : process.kill(-pid, 'SIGKILL'),
  );
}

function processesOf(journal: string): number[] {
  const pids = (attempt(() => readdirSync('/proc')) ?? []).map(Number);
  return pids.filter((pid) => pid > 0 && belongsToRun(pid, journal));
}

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { effectsOf, GUARD_VARIABLE, type TimedEffect } from '../probe/guard/effects';

/** Ends what a run has started outside its process group. */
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

/** A program can leave its group unseen, as a daemon does. Linux shows the variable that it has inherited. */
function processesOf(journal: string): number[] {
  if (process.platform !== 'linux') return [];
  const isMarked = (pid: number): boolean | undefined =>
    attempt(() => readFileSync(`/proc/${pid}/environ`).includes(`${GUARD_VARIABLE}=${journal}\0`));
  return (attempt(() => readdirSync('/proc')) ?? []).map(Number).filter((pid) => pid > 0 && isMarked(pid));
}

/** A process may end at any time, or be another user's. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

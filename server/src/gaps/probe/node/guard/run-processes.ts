import { readFileSync } from '../real-fs';
import { GUARD_VARIABLE } from '../../core/effects';

/** A program can leave its process group unseen, as a daemon does. Linux shows the variable that it has inherited. */
export function belongsToRun(pid: number, journal: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(`${GUARD_VARIABLE}=${journal}\0`);
  } catch {
    // It has ended, or is another user's, or this is not Linux.
    return false;
  }
}

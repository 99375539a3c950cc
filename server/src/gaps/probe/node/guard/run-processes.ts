import { attempt } from '../../core/attempt';
import { GUARD_VARIABLE } from '../../core/effects';
import { readFileSync } from '../real-fs';

/** A program can leave its process group unseen, as a daemon does. Linux shows the variable that it has inherited. */
export function belongsToRun(pid: number, journal: string): boolean {
  // The read fails if the process has ended or is another user's, and outside Linux.
  return (
    attempt(() => readFileSync(`/proc/${pid}/environ`))?.includes(`${GUARD_VARIABLE}=${journal}\0`) ?? false
  );
}

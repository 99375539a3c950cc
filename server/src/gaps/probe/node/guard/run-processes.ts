import { readFileSync } from '../real-fs';
import { GUARD_VARIABLE } from '../../core/effects';
import { attempt } from '../../core/attempt';

/** A program can leave its process group unseen, as a daemon does. Linux shows the variable that it has inherited. */
export function belongsToRun(pid: number, journal: string): boolean {
  // The read fails if the process has ended or is another user's, and outside Linux.
  return (
    attempt(() => readFileSync(`/proc/${pid}/environ`))?.includes(`${GUARD_VARIABLE}=${journal}\0`) ?? false
  );
}

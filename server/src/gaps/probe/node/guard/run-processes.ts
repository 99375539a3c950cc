import { attempt } from '../../core/attempt';
import { GUARD_VARIABLE } from '../../core/effects';
import { readFileSync, readlinkSync } from '../real-fs';

const MAX_LOADING_MS = 500;
/** A process can load several programs in a row, as with `setsid sleep`. */
const MAX_READS = 4;

/** A program can leave its process group unseen, as a daemon does. Linux shows the variable that it has inherited. */
export function belongsToRun(pid: number, journal: string): boolean {
  for (let reads = 0; reads < MAX_READS; reads++) {
    const variables = read(pid, 'environ');
    if (variables?.length !== 0) return variables?.includes(`${GUARD_VARIABLE}=${journal}\0`) ?? false;
    for (let ms = 0; ms < MAX_LOADING_MS && isLoadingProgram(pid); ms++)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  }
  return false;
}

/** Such a process shows no variables and no arguments yet. Nor does a kernel thread, but that has no program. */
function isLoadingProgram(pid: number): boolean {
  return read(pid, 'cmdline')?.length === 0 && attempt(() => readlinkSync(`/proc/${pid}/exe`)) !== undefined;
}

/** Nothing if the process has ended or is another user's, and outside Linux. */
function read(pid: number, name: string): Buffer | undefined {
  return attempt(() => readFileSync(`/proc/${pid}/${name}`));
}

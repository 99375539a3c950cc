import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const SLACK_BYTES = 64 * 2 ** 20;

/**
 * Each edit leaves a whole checker or syntax tree behind, and V8 lets a thread that may grow large hold four times its live data.
 * The returned function collects once half the heap is garbage. Call it between answers, when nobody waits.
 */
export function heapLimiter(): () => void {
  setFlagsFromString('--expose-gc');
  const collect: () => void = runInNewContext('gc');
  let live = 0;
  return () => {
    if (getHeapStatistics().used_heap_size < live * 2 + SLACK_BYTES) return;
    collect();
    live = getHeapStatistics().used_heap_size;
  };
}

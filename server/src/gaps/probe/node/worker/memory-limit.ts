import { getHeapStatistics } from 'node:v8';
import { isMainThread } from 'node:worker_threads';

const MAX_BYTES = 640 * 2 ** 20;
/** A new worker would soon be as large as this one was after its first run, so that much plus this is allowed too. */
const GROWTH_BYTES = 256 * 2 ** 20;

/** Says when a test worker has grown so much that it should be replaced. */
export class MemoryLimit {
  private limit?: number;

  /** Call it after each run. One that was ended in a loop is not typical. */
  isExceeded(isTypical: boolean): boolean {
    // Threads share one process, so only the heap is their own.
    const bytes = isMainThread ? process.memoryUsage.rss() : getHeapStatistics().total_physical_size * 2;
    if (isTypical) this.limit ??= Math.max(MAX_BYTES, bytes + GROWTH_BYTES);
    return bytes > (this.limit ?? MAX_BYTES);
  }
}

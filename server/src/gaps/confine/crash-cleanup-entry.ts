// The crash clean-up process. It waits for the process whose id it is given to end, and cleans up after it.
import { GRACE_MS } from '../probe/node/exit-with-parent';

/** By then the runners have noticed that their parent is gone, and have exited. */
const DELAY_MS = GRACE_MS + 300;

async function cleanUp(): Promise<void> {
  // Loaded late, as this process is nearly always stopped before it has anything to do.
  const { cleanUpAbandoned } = await import('./abandoned');
  await cleanUpAbandoned((scratch) => scratch.includes(`-${process.argv[2]}-`));
}

process.stdin.on('close', () => setTimeout(() => void cleanUp(), DELAY_MS)).resume();

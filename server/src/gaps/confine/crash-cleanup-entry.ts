// The janitor's own process. It waits for the process whose id it is given to end, and cleans up after it.
import { GRACE_MS } from '../probe/node/exit-with-parent';

/** The runners get their grace, and are then ended by their lifelines. */
const DELAY_MS = GRACE_MS + 300;

async function cleanUp(): Promise<void> {
  // Nearly every janitor is dismissed before it needs this.
  const { cleanUpAbandoned } = await import('./abandoned');
  await cleanUpAbandoned((scratch) => scratch.includes(`-${process.argv[2]}-`));
}

process.stdin.on('close', () => setTimeout(() => void cleanUp(), DELAY_MS)).resume();

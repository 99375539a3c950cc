import type { SyntaxOperations } from './syntax-worker';
import { WorkerThread } from './worker-thread';

export class SyntaxThread extends WorkerThread<SyntaxOperations> {
  constructor() {
    // The parser recurses once for each level of nesting.
    super({
      name: 'The parser',
      script: 'syntax-worker.js',
      idleMs: 60_000,
      resourceLimits: { stackSizeMb: 32 },
    });
  }
}

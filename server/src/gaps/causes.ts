// Why a mutant is slow to judge, or has no verdict. `run/messages.ts` puts these into words.
import type { TestCase } from './model';
import type { BlockedAction } from './probe/core/effects';

/** Why test workers cannot judge a mutant, so that it needs a fresh run of the test command. */
export type FreshRunCause =
  | { kind: 'no-switch' }
  | { kind: 'recompiled' }
  | { kind: 'runs-before-tests' }
  | { kind: 'imported-by-config' }
  | { kind: 'run-by-setup' }
  | { kind: 'read-by-program' }
  | { kind: 'read-by-test'; test: string }
  | { kind: 'erases-import'; module: string }
  | { kind: 'setup-fails' }
  | { kind: 'test-fails'; test: Pick<TestCase, 'file' | 'titles'>; message: string }
  /** The runner says in its own words what it cannot run in a test worker. */
  | { kind: 'runner-limit'; text: string }
  | { kind: 'left-as-written'; file: string }
  | { kind: 'runner-died' }
  | { kind: 'blocked' }
  | { kind: 'long-loop' }
  | { kind: 'exits-with-zero' };

/** Why a mutant is `Pending`. A `message` is that of a failing test. */
export type PendingCause =
  | { kind: 'blocked'; action: BlockedAction }
  | { kind: 'fails-sometimes'; message: string }
  | { kind: 'fails-before-mutant'; message: string }
  | { kind: 'renamed-test'; message: string }
  | { kind: 'fails-unmutated'; message: string }
  | { kind: 'built-output'; file: string }
  | { kind: 'only-failing-test'; test: Pick<TestCase, 'file' | 'titles'> }
  | { kind: 'machine-busy' }
  | { kind: 'not-reached-again' }
  | { kind: 'no-test-ran' }
  | { kind: 'not-served' }
  | { kind: 'read-by-program' };

// The entry point of the thread that takes snapshots and runs the rules.
import { Checker, type CheckRequest, type CheckSteps, type TypeAnswer } from '../../checks';
import { buildId } from '../../storage';
import { checkHelpers, helperOperations } from './check-helpers';
import { runProgram } from './run-program';
import { readSource } from './source-facts';
import { answerCalls, isCancelled } from './worker-calls';

/** `revision` names a commit. Without it, the worktree is meant. */
interface At {
  root: string;
  revision?: string;
}

let checker: Checker | undefined;
/** The checks that wait for a compiler, by id. */
const waiting = new Map<number, CheckSteps>();

function checkpoint(): void {
  // oxlint-disable-next-line typescript/only-throw-error -- what is no `Error` tells the owner that the call gave up
  if (isCancelled()) throw 'cancelled';
}

function checkerOf(root: string): Checker {
  return (checker ??= new Checker(root, buildId().slice(0, 16), {
    checkpoint,
    helpers: checkHelpers(),
    run: (call) => runProgram(call, checkpoint),
  }));
}

/** Runs a check until it ends, or until it needs a compiler. */
async function advance(
  id: number,
  steps?: CheckSteps,
  ...answer: [] | [TypeAnswer]
): ReturnType<CheckSteps['next']> {
  if (!steps) throw new Error('The checker was restarted in the middle of a check.');
  waiting.delete(id);
  const step = await steps.next(...answer);
  if (!step.done) waiting.set(id, steps);
  return step;
}

const operations = {
  readSource,
  ...helperOperations,

  start: ({ root, id, request }: At & { id: number; request: CheckRequest }) =>
    advance(id, checkerOf(root).check(request)),
  resume: ({ id, answer }: { id: number; answer: TypeAnswer }) => advance(id, waiting.get(id), answer),
  async abandon(id: number): Promise<void> {
    const steps = waiting.get(id);
    waiting.delete(id);
    // Lets the check save its cache.
    await steps?.throw('abandoned').catch(() => undefined);
  },

  graph: ({ root, revision }: At) => checkerOf(root).graph(revision),
  census: ({ root, readOnly }: At & { readOnly: boolean }) => checkerOf(root).census(readOnly),
  metrics: ({ root, revision, files }: At & { files: string[] }) => checkerOf(root).metrics(files, revision),
  snapshot: ({ root, revision }: At) => checkerOf(root).snapshotAt(revision),
  overlays: ({ root, revision }: Required<At>) => checkerOf(root).overlaysOf(revision),
};

export type CheckOperations = typeof operations;

answerCalls(operations, 2000);

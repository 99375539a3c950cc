// The entry of the thread that captures snapshots and runs the rules.
import {
  Checker,
  type Begun,
  type CheckRequest,
  type CheckResult,
  type CoverageGap,
  type TypedFile,
} from '../../checks';
import { buildId } from '../../storage';
import { readSource } from './source-facts';
import { answerCalls, isCancelled } from './worker-calls';

/** `revision` names a commit. Without it, the worktree is meant. */
interface At {
  root: string;
  revision?: string;
}

let checker: Checker | undefined;
/** The checks that wait for a compiler, by the number that their owner gave them. */
const waiting = new Map<number, Begun>();

function checkerOf(root: string): Checker {
  return (checker ??= new Checker(root, buildId().slice(0, 16), () => {
    // oxlint-disable-next-line typescript/only-throw-error -- what is no `Error` tells the owner that the call gave up
    if (isCancelled()) throw 'cancelled';
  }));
}

function begun(ticket: number): Begun {
  const found = waiting.get(ticket);
  if (!found) throw new Error('The thread of the checks was replaced in the middle of one.');
  return found;
}

const operations = {
  readSource,
  async begin({ root, ticket, request }: At & { ticket: number; request: CheckRequest }) {
    const started = await checkerOf(root).begin(request);
    waiting.set(ticket, started);
    return { types: started.types, timeoutSeconds: started.timeoutSeconds };
  },
  typeWork: (ticket: number) => begun(ticket).check.typeWork(),
  takeTypes: ({ ticket, typed }: { ticket: number; typed: TypedFile[] }) =>
    begun(ticket).check.takeTypes(typed),
  finish: ({
    ticket,
    typed,
    gaps,
  }: {
    ticket: number;
    typed: TypedFile[][];
    gaps: CoverageGap[];
  }): Promise<CheckResult> => begun(ticket).check.finish(typed, gaps),
  async end(ticket: number): Promise<void> {
    const ended = waiting.get(ticket);
    waiting.delete(ticket);
    await ended?.save();
  },
  async graph({ root, revision }: At) {
    const graph = await checkerOf(root).graph(revision);
    return new Map(
      graph.paths.map((file) => [file, { ...graph.module(file), importers: graph.importersOf(file) }]),
    );
  },
  census: ({ root, readOnly }: At & { readOnly: boolean }) => checkerOf(root).census(readOnly),
  metrics: ({ root, revision, files }: At & { files: string[] }) => checkerOf(root).metrics(files, revision),
  snapshot: ({ root, revision }: At) => checkerOf(root).snapshotAt(revision),
  overlays: ({ root, revision }: Required<At>) => checkerOf(root).overlaysOf(revision),
};

export type CheckOperations = typeof operations;

answerCalls(operations, 2000);

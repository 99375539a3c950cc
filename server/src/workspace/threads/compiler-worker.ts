// The entry point of a thread that holds one of the project's compilers.
import { TypeEngine, type Installation, type Overlay } from '../../types';
import { answerCalls, isCancelled, reportChildProcesses } from './worker-calls';

const PROJECT_IDLE_MS = 5 * 60_000;

/** The methods that take a question about a file. */
export type QueryName = Exclude<keyof TypeEngine, 'projects' | 'refresh'>;

interface Query {
  installation: Installation;
  /** Only the overlays that differ from the last call's. `undefined` clears one. */
  overlays: Map<string, Overlay | undefined>;
  name: QueryName;
  question: Parameters<TypeEngine[QueryName]>[0];
}

let engine: TypeEngine | undefined;

const operations = {
  async ask({ installation, overlays, name, question }: Query): Promise<unknown> {
    if (!engine) {
      engine = await TypeEngine.load(installation, isCancelled);
      // Lets the owner hear of a process that the compiler has started, before this thread gets busy.
      await new Promise(setImmediate);
    }
    engine.refresh(overlays);
    return Reflect.apply(engine[name], engine, [question]);
  },
};

export type CompilerOperations = typeof operations;

// Standard output carries a protocol, which the project's compiler must not write to.
process.stdout.write = process.stderr.write.bind(process.stderr);
reportChildProcesses(answerCalls(operations));
setInterval(() => engine?.projects.dropIdle(PROJECT_IDLE_MS), PROJECT_IDLE_MS / 5).unref();

// The entry of a thread that holds one of the project's compilers.
import type { TypeFacts } from '../../syntax';
import { Oracle, type About, type Diagnosed, type Installation, type Overlay } from '../../types';
import { answerCalls, isCancelled, reportChildProcesses } from './worker-calls';

const PROJECT_IDLE_MS = 5 * 60_000;

interface Envelope<Question> {
  installation: Installation;
  /** Those that differ from the last call's. `undefined` clears one. */
  overlays: Map<string, Overlay | undefined>;
  question: Question;
}

let oracle: Oracle | undefined;

function withOracle<Question, Result>(ask: (oracle: Oracle, question: Question) => Result) {
  return async ({ installation, overlays, question }: Envelope<Question>): Promise<Result> => {
    if (!oracle) {
      oracle = await Oracle.load(installation, isCancelled);
      // Lets the news of a process that the compiler has started go out before the thread is busy.
      await new Promise(setImmediate);
    }
    oracle.refresh(overlays);
    return ask(oracle, question);
  };
}

type QuestionOf<Name extends 'sweep' | 'scope' | 'complete' | 'typeAt'> = Parameters<Oracle[Name]>[0];

const operations = {
  survey: withOracle((loaded, about: About) => loaded.survey(about)),
  diagnose: withOracle((loaded, about: About) => loaded.diagnose(about)),
  errorsOf: withOracle((loaded, { file }: About) => loaded.errorsOf(file)),
  footprint: withOracle((loaded, _: About) => loaded.footprint()),
  sweep: withOracle((loaded, question: QuestionOf<'sweep'>) => loaded.sweep(question)),
  inspect: withOracle((loaded, about: About): Diagnosed & { facts?: TypeFacts } => {
    const diagnosed = loaded.diagnose(about);
    return diagnosed.parses ? { ...diagnosed, facts: loaded.facts(about) } : diagnosed;
  }),
  scope: withOracle((loaded, question: QuestionOf<'scope'>) => loaded.scope(question)),
  complete: withOracle((loaded, question: QuestionOf<'complete'>) => loaded.complete(question)),
  describe: withOracle((loaded, about: About) => loaded.describe(about)),
  declarationAt: withOracle((loaded, question: QuestionOf<'typeAt'>) => loaded.declarationAt(question)),
  typeAt: withOracle((loaded, question: QuestionOf<'typeAt'>) => loaded.typeAt(question)),
};

export type CompilerOperations = typeof operations;

// Standard output carries a protocol, and the compiler is the project's code.
process.stdout.write = process.stderr.write.bind(process.stderr);
reportChildProcesses();
answerCalls(operations);
setInterval(() => oracle?.projects.dropIdle(PROJECT_IDLE_MS), PROJECT_IDLE_MS / 5).unref();

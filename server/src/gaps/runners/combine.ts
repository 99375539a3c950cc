import { freshOnlySession, type FreshRun, type TestRunner } from './runner';

/** Where a test script calls several runners, a mutant must pass them all. */
export function combineRunners(runners: TestRunner[]): TestRunner | undefined {
  const [first, second] = runners;
  if (!first || !second) return first;
  const name = runners.map((runner) => runner.name).join(' and ');
  const commands = runners.flatMap((runner) => runner.commands);
  return {
    name,
    version: runners.map(({ version }) => version).join(', '),
    folder: first.folder,
    commands,
    capabilities: {
      runsSubpackages: runners.some(({ capabilities }) => capabilities.runsSubpackages),
      inSourceTestMarker: runners.map(({ capabilities }) => capabilities.inSourceTestMarker).find(Boolean),
    },
    skippedCommands: runners.flatMap(({ skippedCommands }) => skippedCommands),
    open: async () => freshOnlySession(`the test script calls ${name}; choose one with "--runner"`),
    async runFresh(context, job) {
      let sum = await first.runFresh(context, job);
      for (const runner of runners.slice(1))
        if (!sum.failure) sum = added(sum, await runner.runFresh(context, job));
      return sum;
    },
    replayLine: () => commands.join('; '),
  };
}

function added(a: FreshRun, b: FreshRun): FreshRun {
  return {
    failure: b.failure,
    testFiles: [...a.testFiles, ...b.testFiles],
    testsRun: a.testsRun + b.testsRun,
    ms: a.ms + b.ms,
    read: [...a.read, ...b.read],
    written: [...a.written, ...b.written],
    effects: [...a.effects, ...b.effects],
    inSandbox: b.inSandbox && {
      failedConnections: (a.inSandbox?.failedConnections ?? 0) + b.inSandbox.failedConnections,
      mayHaveCausedFailure: b.inSandbox.mayHaveCausedFailure,
    },
  };
}

import { sumOf } from './process/fresh-run';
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
      const runs: FreshRun[] = [];
      for (const runner of runners) if (!runs.at(-1)?.failure) runs.push(await runner.runFresh(context, job));
      return {
        ...sumOf(runs),
        ms: runs.reduce((sum, { ms }) => sum + ms, 0),
        read: runs.flatMap(({ read }) => read),
        written: runs.flatMap(({ written }) => written),
        effects: runs.flatMap(({ effects }) => effects),
      };
    },
    replayLine: () => commands.join('; '),
  };
}
